//! The root that programs get at the `namespaces` level.
//!
//! It is a read-only mount of a skeleton: a tmpfs of empty mount points that only the runner can write.
//! A shown path is the host's, mounted on top; a hidden one is the skeleton's again, on top of that.
//! `/tmp` is a tmpfs of its own, and the skeleton shows through it wherever the host's has a shown path.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustix::fs::CWD;
use rustix::mount::{
    MountFlags, MountPropagationFlags, MoveMountFlags, OpenTreeFlags, UnmountFlags, mount,
    mount_change, move_mount, open_tree, unmount,
};

use super::identity::{Identity, USER_FILES};
use super::temporary::{Entries, TMP, Temporary, make_entry};
use super::view::{DEVICES, View, Visibility};
use crate::system::{Doing, checked};

/// Where programs find their scratch folder.
pub const SCRATCH: &str = "/judge-scratch";

const LINKS: [(&str, &str); 5] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
    ("/dev/shm", SCRATCH),
];

pub struct Root {
    skeleton: PathBuf,
    pub path: PathBuf,
    pub folder: OwnedFd,
    /// `None` where the host's own is shown, or until the next [`Self::show`].
    pub temporary: Option<Temporary>,
    system: View,
    mounted: Vec<(PathBuf, Visibility)>,
    /// All that the skeleton holds for the present view, with the target of each link.
    made: BTreeMap<PathBuf, Option<PathBuf>>,
    last_pid: Option<File>,
}

impl Root {
    pub fn build(stage: &Path, hidden: &[OsString], identity: Identity) -> io::Result<Self> {
        mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)
            .doing("making mounts private")?;
        let last_pid = File::options().write(true).open("/proc/sys/kernel/ns_last_pid").ok();
        let inert = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
        mount("proc", "/proc", "proc", inert, c"subset=pid,hidepid=invisible")
            .doing("mounting /proc")?;
        mount("judge", stage, "tmpfs", inert, c"mode=755").doing("mounting a tmpfs")?;
        rustix::system::sethostname(b"judge")?;
        let (skeleton, path) = (stage.join("skeleton"), stage.join("root"));
        fs::create_dir_all(below(&skeleton, Path::new(SCRATCH)))?;
        fs::create_dir(&path)?;
        fs::create_dir(skeleton.join("etc"))?;
        let mut made = BTreeMap::from([("/etc".into(), None)]);
        for (name, entry) in USER_FILES.into_iter().zip(identity.entries(Path::new(SCRATCH))) {
            fs::write(below(&skeleton, Path::new(name)), entry)?;
            made.insert(name.into(), None);
        }
        bind_read_only(&skeleton, &path)?;
        // Or showing a folder above the stage would copy the whole root into itself.
        mount_change(&path, MountPropagationFlags::UNBINDABLE)?;

        let mut system = View::of_system(hidden);
        DEVICES.into_iter().chain(["/proc"]).for_each(|path| system.show(Path::new(path)));
        system.links.extend(LINKS.map(|(link, target)| (link.into(), target.into())));
        let folder = File::open(&path)?.into();
        let (mounted, temporary) = Default::default();
        let mut root = Self { skeleton, path, folder, temporary, system, mounted, made, last_pid };
        root.show(&[])?;
        Ok(root)
    }

    /// The scratch folder's mount point, as the runner names it.
    pub fn scratch(&self) -> PathBuf {
        below(&self.path, Path::new(SCRATCH))
    }

    /// Shows `readable` in place of what the last run had, touching only the mounts that differ.
    pub fn show(&mut self, readable: &[OsString]) -> io::Result<()> {
        let view = self.system.with(readable);
        let (mut layers, mut lasting) = (view.layers(), self.system.layers());
        let entries = entries_of_tmp(&view, &layers);
        if self.temporary.as_ref().is_some_and(|it| Some(&it.entries) != entries.as_ref()) {
            self.discard_temporary()?;
        }
        for (path, _) in entries.iter().flatten().filter(|(_, target)| target.is_none()) {
            if layers.iter().all(|(shown, _)| shown != path) {
                layers.push((path.clone(), Visibility::Hidden));
                lasting.push((path.clone(), Visibility::Hidden));
            }
        }
        layers.sort_by(|(one, _), (other, _)| one.cmp(other));
        // A run's own layers never stay, as their names may now lead to other files.
        let stays = |layer| [&lasting, &layers, &self.mounted].iter().all(|it| it.contains(layer));
        let changing = layers.iter().chain(&self.mounted).filter(|layer| !stays(*layer));
        let changing: Vec<_> = changing.map(|(path, _)| path.clone()).collect();
        let is_affected = |path: &Path| changing.iter().any(|changed| path.starts_with(changed));
        for (path, _) in self.mounted.iter().rev().filter(|(path, _)| is_affected(path)) {
            unmount(below(&self.path, path), UnmountFlags::DETACH).doing(path.display())?;
        }
        self.shape_skeleton(&view, &layers)?;
        if let Some(entries) = entries.filter(|_| self.temporary.is_none()) {
            self.temporary = Some(Temporary::mount(&below(&self.path, Path::new(TMP)), entries)?);
        }
        for (path, mark) in layers.iter().filter(|(path, _)| is_affected(path)) {
            let source =
                if *mark == Visibility::Shown { path.clone() } else { below(&self.skeleton, path) };
            bind_read_only(&source, &below(&self.path, path))?;
        }
        self.mounted = layers;
        Ok(())
    }

    /// With all that is mounted in it. The next [`Self::show`] makes a new one.
    pub fn discard_temporary(&mut self) -> io::Result<()> {
        self.temporary = None;
        self.mounted.retain(|(path, _)| !path.starts_with(TMP));
        unmount(below(&self.path, Path::new(TMP)), UnmountFlags::DETACH).doing("unmounting /tmp")
    }

    /// Leaves no name from an earlier run.
    fn shape_skeleton(&mut self, view: &View, layers: &[(PathBuf, Visibility)]) -> io::Result<()> {
        let mut wanted: BTreeMap<&Path, Option<&PathBuf>> =
            view.links.iter().map(|(link, target)| (link.as_path(), Some(target))).collect();
        wanted.entry(Path::new(TMP)).or_default();
        // A run's files under /dev/shm make it a folder rather than a link.
        let above_links = view.links.keys().flat_map(|link| link.ancestors().skip(1));
        let points = layers.iter().flat_map(|(path, _)| path.ancestors()).chain(above_links);
        let points = points.chain(USER_FILES.iter().flat_map(|name| Path::new(name).ancestors()));
        wanted.extend(points.filter(|path| path.parent().is_some()).map(|path| (path, None)));

        for (path, target) in std::mem::take(&mut self.made).into_iter().rev() {
            if wanted.get(path.as_path()) == Some(&target.as_ref()) {
                self.made.insert(path, target);
            } else {
                let place = below(&self.skeleton, &path);
                fs::remove_file(&place)
                    .or_else(|_| fs::remove_dir(&place))
                    .doing(path.display())?;
            }
        }
        for (path, target) in wanted {
            if self.made.insert(path.into(), target.cloned()).is_none() {
                make_entry(path, target.map(AsRef::as_ref), &below(&self.skeleton, path))?;
            }
        }
        Ok(())
    }

    pub fn can_set_pids(&self) -> bool {
        self.last_pid.is_some()
    }

    /// A run's processes are numbered from 2, so that it learns nothing from the count.
    pub fn set_next_pid(&self, pid: i32) {
        if let Some(file) = &self.last_pid {
            let _ = file.write_at((pid - 1).to_string().as_bytes(), 0);
        }
    }
}

/// `None` if the host's `/tmp` is itself part of the view.
fn entries_of_tmp(view: &View, layers: &[(PathBuf, Visibility)]) -> Option<Entries> {
    let mut entries = Entries::new();
    for path in layers.iter().map(|(path, _)| path).chain(view.links.keys()) {
        if let Ok(rest) = path.strip_prefix(TMP) {
            let entry = Path::new(TMP).join(rest.components().next()?);
            entries.insert(entry.clone(), view.links.get(&entry).cloned());
        }
    }
    Some(entries)
}

fn below(root: &Path, absolute: &Path) -> PathBuf {
    root.join(absolute.strip_prefix("/").unwrap_or(absolute))
}

fn bind_read_only(source: &Path, target: &Path) -> io::Result<()> {
    let bind = || {
        let flags = OpenTreeFlags::OPEN_TREE_CLONE
            | OpenTreeFlags::OPEN_TREE_CLOEXEC
            | OpenTreeFlags::AT_RECURSIVE;
        let tree = open_tree(CWD, source, flags)?;
        let attributes = libc::mount_attr {
            attr_set: libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID,
            attr_clr: 0,
            propagation: 0,
            userns_fd: 0,
        };
        // SAFETY: the path and the attributes outlive the call, and the size is theirs.
        checked(unsafe {
            libc::syscall(
                libc::SYS_mount_setattr,
                tree.as_raw_fd(),
                c"".as_ptr(),
                libc::AT_EMPTY_PATH | libc::AT_RECURSIVE,
                &raw const attributes,
                size_of_val(&attributes),
            )
        })?;
        io::Result::Ok(move_mount(&tree, "", CWD, target, MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH)?)
    };
    bind().doing(format_args!("mounting {}", source.display()))
}
