//! What keeps a container's programs from the host's files, at each level.

use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};

use super::broker::{Folders, Shared};
use super::landlock::Rules;
use super::mounts::{Root, SCRATCH};
use super::scratch::{Place, Scratch};
use super::temporary::{TMP, Temporary};

pub enum Confinement {
    Namespaces(Root),
    Landlock(Rules),
    None,
}

impl Confinement {
    pub fn temporary(&self) -> Option<&Temporary> {
        match self {
            Self::Namespaces(root) => root.temporary.as_ref(),
            _ => None,
        }
    }

    /// For a process that is about to start: its root, and what it calls its scratch folder.
    pub fn root_and_home<'a>(
        &'a self,
        place: &'a Place,
        pid: i32,
    ) -> (Option<BorrowedFd<'a>>, &'a Path) {
        let Self::Namespaces(root) = self else { return (None, &place.path) };
        root.set_next_pid(pid);
        (Some(root.folder.as_fd()), Path::new(SCRATCH))
    }

    /// Those that a run may write in.
    pub fn folders<'a>(&'a self, place: &'a Place, scratch: &'a Scratch) -> Folders<'a> {
        let scratch = scratch.folder.as_fd();
        if let Self::Namespaces(root) = self {
            let mut own = vec![(Path::new(SCRATCH), scratch), (Path::new("/dev/shm"), scratch)];
            own.extend(root.temporary.iter().map(|it| (Path::new(TMP), it.folder.as_fd())));
            return Folders { root: &root.path, own, shared: Shared::Mounted };
        }
        let stand_in = place.stand_in.as_ref().map(|(path, it)| (path.as_path(), it.as_fd()));
        let mut shown = vec![place.path.as_path()];
        if let Self::Landlock(rules) = self {
            shown.extend(rules.named.iter().map(PathBuf::as_path));
        }
        let own = vec![(place.path.as_path(), scratch)];
        Folders { root: Path::new("/"), own, shared: Shared::Redirected { stand_in, shown } }
    }
}
