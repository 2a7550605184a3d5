//! `judge batch --queue`.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use super::{Arguments, Batch, unwritable};
use crate::bulk::{Answer, Id, JOBS_IN_A_ROUND, Job, LONGEST_ROUND, Line, Refusal, Shelf, Work};
use crate::cli::console::Console;
use crate::cli::session::Session;
use crate::cli::{Abort, Exit};
use crate::files::{Digest, Key};
use crate::queue::{Client, Outcome, Packed, Ticket, Unsent};

/// How many problems stay packed, so that their files are not read again for each job.
const PROBLEMS_KEPT: usize = 256;

struct Problems {
    packed: Shelf<Packed>,
    jobs: AtomicUsize,
    started: Instant,
}

impl Problems {
    /// A problem is read again as often as without a queue, which also stores it again before it expires.
    fn in_this_round(&self, key: Digest) -> Digest {
        let by_count = self.jobs.fetch_add(1, Ordering::Relaxed) / JOBS_IN_A_ROUND;
        let by_age = self.started.elapsed().as_secs() / LONGEST_ROUND.as_secs();
        Key::new("round").with(key).with(by_count.to_le_bytes()).with(by_age.to_le_bytes()).finish()
    }
}

/// What is kept of a line while its job is away.
struct Stub {
    id: Option<Id>,
    has_own_tests: bool,
}

pub fn run(
    arguments: &Arguments,
    session: Session,
    input: Box<dyn Read + Send>,
    console: &Console,
) -> Result<Exit, Abort> {
    let (cache, store) = (session.cache.root().to_owned(), session.cache.packages());
    let batch = Batch::new(arguments, session, console);
    let warn = |warning| batch.notices.show(warning);
    let (config, languages) = (&batch.workspace.config, &batch.languages);
    let client = arguments.queue.connect(&arguments.host, &cache, config, languages, &warn)?;
    let problems = Problems {
        packed: Shelf::new(PROBLEMS_KEPT),
        jobs: AtomicUsize::new(0),
        started: Instant::now(),
    };
    let submit = |line: Line| match Job::read(line, &batch.workspace, languages) {
        Err(Refusal { id, result }) => {
            Ok((Stub { id, has_own_tests: false }, Ticket::Decided(result)))
        }
        Ok(job) => {
            let ticket = match submit(&batch, &client, &problems, &store, &job) {
                Ok(ticket) => ticket,
                Err(Unsent::Problem(cause)) => job.judge_error(cause).into(),
                Err(Unsent::Queue(error)) => return Err(error),
            };
            Ok((
                Stub { has_own_tests: batch.problem_key(&job).is_none(), id: Some(job.id) },
                ticket,
            ))
        }
    };
    let answer = |(stub, Outcome { result, warnings, .. }): (Stub, Outcome)| {
        batch.warn(stub.has_own_tests.then_some(&result.submission), warnings);
        Answer::new(stub.id, result)
    };
    let exit = client.grade_all(batch.lines(input), submit, |outcomes| {
        batch.print(&mut outcomes.map(|outcome| Ok(answer(outcome?))))
    })?;
    if !console.cannot_write() {
        client.finish();
    }
    Ok(exit)
}

fn submit(
    batch: &Batch,
    client: &Client,
    problems: &Problems,
    store: &Path,
    job: &Job,
) -> Result<Ticket, Unsent> {
    let folder = tempfile::tempdir().map_err(unwritable)?;
    let (source, place) = job.write(folder.path()).map_err(unwritable)?;
    let pack = |shown_as| {
        client.pack(&place, shown_as, &batch.overrides(job), batch.load(job, &place, store)?)
    };
    let packed = match batch.problem_key(job) {
        Some(key) => problems.packed.get(problems.in_this_round(key), || pack(&place.folder))?,
        None => Arc::new(pack(Path::new(""))?),
    };
    let work = Work {
        path: &source,
        label: &job.label(),
        contestant: None,
        language: Some(&job.language),
        effort: batch.arguments.effort.for_grading(),
    };
    Ok(client.submit(&packed, &work)?)
}
