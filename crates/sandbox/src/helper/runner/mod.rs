//! Sets a container up, then takes one run after another.

mod warming;

use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use judge_files::Blob;
use judge_model::Isolation;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{DumpableBehavior, getpid, set_child_subreaper, set_dumpable_behavior};

use super::broker::{Broker, Listener, Scope};
use super::confinement::Confinement;
use super::host_kills::HostKills;
use super::identity::Identity;
use super::landlock::{Rules, Ruleset};
use super::meter::Meter;
use super::mounts::Root;
use super::policy::{self, Service};
use super::scratch::{Place, Scratch};
use super::seccomp::Filter;
use super::spawn::{Child, Launch};
use super::tree;
use super::view::{self, Fingerprint};
use super::warm::Warm;
use super::watch::{Notes, Watch};
use crate::cgroup::Cgroup;
use crate::cookie::Cookie;
use crate::removal::remove_tree;
use crate::resources::Allowance;
use crate::spec::TASK_LIMIT;
use crate::system::Doing;
use crate::wire::{Channel, HelperSetup, Notice, Order, RunRequest};
use crate::{Interpreter, SCRATCH_NAME};

/// Room in a cgroup for page tables, pipes and the like, which are not the program's memory.
const KERNEL_MEMORY: u64 = 64 << 20;

struct Runner<'a> {
    channel: &'a Channel,
    confinement: Confinement,
    /// `None` if the view is to be made anew.
    shown: Option<Fingerprint>,
    place: Place,
    scratch: Option<Scratch>,
    cgroup: Option<Cgroup>,
    allowance: Allowance,
    listener: Option<Listener>,
    /// With stand-ins each program installs the filter itself, since the runner could not work under it.
    own_filter: Option<Filter>,
    host_kills: HostKills,
    /// The judge may still hold pages that the last run was charged for.
    left_pages: bool,
    warm: Option<Warm>,
    /// `false` where programs could reach a warm interpreter.
    can_be_warm: bool,
    /// What `warm` is to be. `None` once that could not be started.
    interpreter: Option<Interpreter>,
    failed_forks: u32,
}

pub fn serve(
    channel: &Channel,
    setup: &HelperSetup,
    identity: Identity,
    cgroup: Option<Cgroup>,
) -> io::Result<()> {
    rustix::thread::set_name(c"sandbox-runner")?;
    set_child_subreaper(Some(getpid()))?;
    let folder = Path::new(&setup.folder);
    // Before the host's `/proc` is covered.
    let (allowance, host_kills) = (Allowance::of_host(), HostKills::start());
    let confinement = match setup.level {
        Isolation::Namespaces => {
            Confinement::Namespaces(Root::build(folder, &setup.hidden, identity)?)
        }
        Isolation::Landlock => {
            Confinement::Landlock(Rules::new(setup.landlock_abi, &setup.hidden)?)
        }
        Isolation::None => Confinement::None,
    };
    let cookie = Cookie::random()?;
    let (path, is_mount) = match &confinement {
        Confinement::Namespaces(root) => (root.scratch(), true),
        _ => (folder.join(SCRATCH_NAME), false),
    };
    identity.prepare()?;
    let mut place = Place { path, is_mount, stand_in: None, identity, cookie };
    let (mut listener, mut own_filter) = (None, None);
    let reserves_pid = matches!(&confinement, Confinement::Namespaces(root) if root.can_set_pids());
    if setup.level != Isolation::None {
        // Before Linux 6.4, rustix learns this and more from a file that the next line closes to us.
        let _ = rustix::param::page_size();
        set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        let filter = |service| {
            let mut rules = policy::rules(setup.level, setup.landlock_abi, service);
            rules.extend(reserves_pid.then(policy::around_warm_interpreter).into_iter().flatten());
            Filter::new(&rules, cookie)
        };
        if setup.has_stand_ins {
            let path = folder.join("tmp");
            place.make_folder(&path)?;
            place.stand_in = Some((path.clone(), File::open(path)?));
            own_filter = Some(filter(Service::StandIns));
        } else {
            // The kernel refuses a second listener, as inside a container that has one.
            let installed =
                filter(Service::Usual).install().or_else(|_| filter(Service::None).install());
            listener = installed.doing("installing a seccomp filter")?;
        }
    }
    channel.send(&Notice::Ready(listener.is_some()), &[])?;
    let mut runner = Runner {
        channel,
        confinement,
        shown: None,
        place,
        scratch: None,
        cgroup,
        allowance,
        can_be_warm: listener.is_some() && (reserves_pid || setup.level == Isolation::Landlock),
        listener: listener.map(|descriptor| Listener::new(descriptor, cookie)),
        own_filter,
        host_kills,
        left_pages: false,
        warm: None,
        interpreter: None,
        failed_forks: 0,
    };
    let result = runner.take_orders();
    tree::end_all(cookie, |_| ());
    if result.is_ok() && !is_mount {
        // In case the keeper is gone.
        clean_up(setup, cookie);
    }
    result
}

/// Removes a container's folder and cgroup, once its processes are gone.
pub fn clean_up(setup: &HelperSetup, cookie: Cookie) {
    let _ = remove_tree(Path::new(&setup.folder), cookie);
    if let Some(cgroup) = &setup.cgroup {
        cgroup.remove();
    }
}

impl Runner<'_> {
    fn take_orders(&mut self) -> io::Result<()> {
        loop {
            // Asleep in `receive`, we would be woken for nothing each time that the judge reads a notice.
            poll(&mut [PollFd::new(&self.channel.0, PollFlags::IN)], None)?;
            let Ok((order, descriptors)) = self.channel.receive() else { return Ok(()) };
            match order {
                Order::Run(request) => self.run(&request, descriptors)?,
                Order::Release { keeps_files } => {
                    self.left_pages |= keeps_files;
                    self.tidy()?
                }
                Order::Interpreter(interpreter) => self.set_interpreter(Some(interpreter)),
                // The rest crossed with the end of their run.
                _ => {}
            }
        }
    }

    fn run(&mut self, request: &RunRequest, descriptors: Vec<OwnedFd>) -> io::Result<()> {
        let too_few = |_| io::Error::other("too many open files");
        let streams = <[OwnedFd; 3]>::try_from(descriptors).map_err(too_few)?.map(File::from);
        let scratch = self.prepare(request)?;
        // While the scratch folder, which is its home, is still empty.
        let is_warm = self.warm_up(request, &scratch);
        if let Some(cgroup) = &mut self.cgroup {
            cgroup.reset_cpu();
        }
        if request.shares_scratch {
            self.channel.send(&Notice::Scratch, &[scratch.folder.as_fd()])?;
            self.channel.receive::<Order>()?;
        }
        let input = streams[0].metadata()?;
        let mut meter = Meter::start(input.len());
        let spawned = self.spawn(request, &streams, &scratch, is_warm)?;
        if is_warm {
            // The wait for the interpreter is not the program's.
            meter = Meter::start(input.len());
        }
        let start_cost = self.warm.as_ref().filter(|_| is_warm).map(|it| it.cost);
        // In a conversation these are pipes, and only the judge may keep them open.
        let [_, output, _] = { streams };
        let output = (!request.reports_progress).then_some(output);
        let notice = match spawned {
            Err(errno) => Notice::NotStarted(errno),
            Ok((child, rules)) => {
                let (place, output) = (&self.place, output.as_ref());
                let broker = self.listener.as_ref().map(|listener| {
                    Broker::new(Scope {
                        listener,
                        group: child.pid,
                        identity: place.identity,
                        input: &input,
                        output,
                        folders: self.confinement.folders(place, &scratch),
                        rules: rules.as_ref(),
                    })
                });
                Watch {
                    channel: self.channel,
                    request,
                    child,
                    meter,
                    input: &input,
                    output,
                    scratch: &scratch,
                    place,
                    cgroup: self.cgroup.as_mut(),
                    temporary: self.confinement.temporary(),
                    broker,
                    host_kills: &mut self.host_kills,
                    notes: Notes::default(),
                    warm: &mut self.warm,
                    start_cost,
                }
                .until_the_end()?
            }
        };
        let written = output.map_or(Ok(0), |file| file.metadata().map(|found| found.len()))?;
        if request.lists_files && written == 0 {
            let names = Some(scratch.files()).filter(|names| !names.is_empty());
            names.map_or(Ok(()), |names| self.channel.send(&Notice::Files(names), &[]))?;
        }
        self.channel.send(&notice, &[])?;
        self.left_pages = written > Blob::SMALL;
        self.scratch = Some(scratch);
        if request.shares_scratch { Ok(()) } else { self.tidy() }
    }

    fn prepare(&mut self, request: &RunRequest) -> io::Result<Scratch> {
        let wanted = view::fingerprint(&request.readable);
        if self.shown.as_ref() != Some(&wanted) {
            match &mut self.confinement {
                Confinement::Namespaces(root) => root.show(&request.readable)?,
                Confinement::Landlock(rules) => rules.show(&request.readable),
                Confinement::None => {}
            }
            self.shown = Some(wanted);
        }
        if let Confinement::Namespaces(Root { temporary: Some(temporary), .. }) =
            &mut self.confinement
        {
            temporary.resize(request.scratch)?;
        }
        if let Some(cgroup) = &mut self.cgroup {
            if std::mem::take(&mut self.left_pages) {
                cgroup.renew(self.place.cookie)?;
            }
            // The standard output and the scratch folder are charged to the cgroup, so its cap has room for
            // both. It guards the host; the limit itself is kept by measuring.
            let cap = request.memory + 2 * request.scratch + KERNEL_MEMORY;
            cgroup.begin_run(cap, self.place.cookie)?;
        }
        let has_other_size = |it: &mut Scratch| self.place.is_mount && it.size != request.scratch;
        if let Some(unfit) = self.scratch.take_if(has_other_size) {
            unfit.discard(&self.place)?;
        }
        let create = || Scratch::create(&self.place, request.scratch);
        let mut scratch = self.scratch.take().map_or_else(create, Ok)?;
        scratch.size = request.scratch;
        Ok(scratch)
    }

    /// Also gives the Landlock rules that it is under.
    fn spawn(
        &mut self,
        request: &RunRequest,
        streams: &[File; 3],
        scratch: &Scratch,
        is_warm: bool,
    ) -> io::Result<Result<(Child, Option<Ruleset>), i32>> {
        let (root, home) = self.confinement.root_and_home(&self.place, 2);
        let tasks = match root {
            Some(_) => TASK_LIMIT + usize::from(self.warm.is_some()),
            // The kernel counts all of the user's. This is far enough above all that the host runs now
            // to bind nothing but a fork bomb.
            None => usize::from(rustix::system::sysinfo().procs) + 8 * TASK_LIMIT,
        };
        let handover = self.own_filter.as_ref().map(|_| UnixStream::pair()).transpose()?;
        // The child has sent its listener by the time that we run again, unless it never got so far.
        handover.iter().try_for_each(|(ours, _)| ours.set_nonblocking(true))?;
        let handover = handover.map(|(ours, theirs)| (Channel(ours), Channel(theirs)));
        let mut launch = Launch {
            command: &request.command,
            environment: &request.environment,
            streams,
            scratch: scratch.folder.as_fd(),
            home,
            root,
            ruleset: None,
            cgroup: self.cgroup.as_ref(),
            place: &self.place,
            limits: self.allowance.for_run(request, tasks as u64),
            filter: self.own_filter.as_ref().zip(handover.as_ref().map(|(_, theirs)| theirs)),
        };
        // A file that the judge has just written stays busy while any process that it spawns holds a copy
        // of the descriptor, which is until that one's `exec`.
        let mut tries = 100;
        loop {
            if let Confinement::Landlock(rules) = &self.confinement {
                let terminals = streams.iter().filter(|it| request.is_attended && it.is_terminal());
                let stand_in = self.place.stand_in.iter().map(|(_, folder)| folder.as_fd());
                launch.ruleset = Some(rules.for_run(stand_in.chain([launch.scratch]), terminals)?);
            }
            if let (true, Some(warm), Some(listener)) = (is_warm, &self.warm, &self.listener) {
                if let Ok(child) = warm.fork(&launch, listener) {
                    return Ok(Ok((child, launch.ruleset)));
                }
                self.warm = None;
                self.failed_forks += 1;
                tree::end_all(self.place.cookie, |_| ());
                // The ruleset may have the dead fork's part of `/proc`.
                continue;
            }
            let spawned = launch.spawn()?;
            if let Some((ours, _)) = &handover {
                let listener = ours.receive::<()>().ok().and_then(|(_, mut sent)| sent.pop());
                self.listener = listener.map(|it| Listener::new(it, self.place.cookie));
            }
            match spawned {
                Err(libc::ETXTBSY) if tries > 0 => std::thread::sleep(Duration::from_millis(5)),
                result => return Ok(result.map(|child| (child, launch.ruleset))),
            }
            tries -= 1;
        }
    }

    fn tidy(&mut self) -> io::Result<()> {
        if let Confinement::Namespaces(root) = &mut self.confinement
            && root.temporary.as_ref().is_some_and(|it| !it.is_untouched())
        {
            root.discard_temporary()?;
            self.shown = None;
        }
        let used = self.scratch.take_if(|scratch| !scratch.is_untouched());
        used.map_or(Ok(()), |scratch| scratch.discard(&self.place))
    }
}
