//! A system call that waits for the runner's answer, and the process that made it.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use libc::c_long;
use rustix::io::Errno;

use crate::cookie::Cookie;

pub enum Reply {
    /// The kernel carries the call out, under the program's own confinement. Its arguments may have
    /// changed by then, so this is only for calls that are safe with any.
    Proceed,
    Value(i64),
    /// The call returns a copy of it. With the flags of `open`.
    Descriptor(File, i32),
}

pub struct Listener {
    pub descriptor: OwnedFd,
    cookie: Cookie,
}

impl Listener {
    pub fn new(descriptor: OwnedFd, cookie: Cookie) -> Self {
        // From Linux 6.6 on, the caller and the runner then hand one CPU to each other.
        const SYNC_WAKE_UP: usize = 1;
        let request = libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS as usize;
        let arguments = [descriptor.as_raw_fd() as usize, request, SYNC_WAKE_UP, 0, 0];
        // SAFETY: the request takes no pointer.
        let _ = unsafe { cookie.call(libc::SYS_ioctl, arguments) };
        Self { descriptor, cookie }
    }

    /// `None` if the caller has gone meanwhile.
    pub fn receive(&self) -> Option<Call<'_>> {
        // SAFETY: all zeros is valid, and the kernel insists on it.
        let mut asked: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: that is the request's structure.
        unsafe { self.control(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut asked) }.ok()?;
        let (number, arguments) = general_form(asked.data.nr.into(), asked.data.args);
        Some(Call { listener: self, id: asked.id, thread: asked.pid, number, arguments })
    }

    /// Answers one call of a process that is not yet a run.
    pub fn allow_only_mappings(&self) {
        if let Some(call) = self.receive() {
            let is_mapping = call.number == libc::SYS_mmap;
            call.reply(if is_mapping { Ok(Reply::Proceed) } else { Err(Errno::PERM.into()) });
        }
    }

    /// # Safety
    /// `data` must be the structure that the request is defined for.
    unsafe fn control<T>(&self, request: libc::Ioctl, data: &mut T) -> io::Result<i64> {
        let (listener, data) = (self.descriptor.as_raw_fd() as usize, &raw mut *data as usize);
        // SAFETY: the caller's promise.
        unsafe { self.cookie.call(libc::SYS_ioctl, [listener, request as usize, data, 0, 0]) }
    }
}

/// Most calls on a path have older forms. Each is given as the one that starts from a folder.
fn general_form(number: c_long, arguments: [u64; 6]) -> (c_long, [u64; 6]) {
    use libc::*;
    const HERE: u64 = AT_FDCWD as u64;
    let [a, b, c, d, ..] = arguments;
    let (number, [a, b, c, d]) = match number {
        SYS_chdir | SYS_execve | SYS_truncate | SYS_statfs => (number, [HERE, a, b, 0]),
        SYS_faccessat => (SYS_faccessat2, [a, b, c, 0]),
        #[cfg(target_arch = "x86_64")]
        _ => match number {
            SYS_open => (SYS_openat, [HERE, a, b, c]),
            SYS_creat => (SYS_openat, [HERE, a, (O_CREAT | O_WRONLY | O_TRUNC) as u64, b]),
            SYS_stat => (SYS_newfstatat, [HERE, a, b, 0]),
            SYS_lstat => (SYS_newfstatat, [HERE, a, b, AT_SYMLINK_NOFOLLOW as u64]),
            SYS_access => (SYS_faccessat2, [HERE, a, b, 0]),
            SYS_readlink => (SYS_readlinkat, [HERE, a, b, c]),
            SYS_mkdir => (SYS_mkdirat, [HERE, a, b, 0]),
            SYS_mknod => (SYS_mknodat, [HERE, a, b, c]),
            SYS_unlink => (SYS_unlinkat, [HERE, a, 0, 0]),
            SYS_rmdir => (SYS_unlinkat, [HERE, a, AT_REMOVEDIR as u64, 0]),
            SYS_chmod => (SYS_fchmodat, [HERE, a, b, 0]),
            SYS_chown | SYS_lchown => (SYS_fchownat, [HERE, a, b, c]),
            SYS_utime => (SYS_utime, [HERE, a, b, 0]),
            SYS_utimes => (SYS_futimesat, [HERE, a, b, 0]),
            SYS_symlink => (SYS_symlinkat, [a, HERE, b, 0]),
            SYS_link => (SYS_linkat, [HERE, a, HERE, b]),
            SYS_rename => (SYS_renameat2, [HERE, a, HERE, b]),
            SYS_renameat => (SYS_renameat2, [a, b, c, d]),
            _ => return (number, arguments),
        },
        #[cfg(not(target_arch = "x86_64"))]
        _ if number == super::super::policy::RENAMEAT => (SYS_renameat2, [a, b, c, d]),
        #[cfg(not(target_arch = "x86_64"))]
        _ => return (number, arguments),
    };
    (number, [a, b, c, d, 0, 0])
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    listener: &'a Listener,
    id: u64,
    thread: u32,
    pub number: c_long,
    pub arguments: [u64; 6],
}

impl Call<'_> {
    pub fn cookie(&self) -> Cookie {
        self.listener.cookie
    }

    /// An argument of type `int`, whose upper half may hold anything.
    pub fn int(&self, index: usize) -> i32 {
        self.arguments[index] as i32
    }

    pub fn reply(&self, reply: io::Result<Reply>) {
        let (val, error, flags) = match reply {
            Ok(Reply::Proceed) => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Ok(Reply::Value(value)) => (value, 0, 0),
            Ok(Reply::Descriptor(file, flags)) => {
                match self.give(&file, libc::SECCOMP_ADDFD_FLAG_SEND as u32, 0, flags) {
                    Ok(()) => return,
                    Err(error) => return self.reply(Err(error)),
                }
            }
            Err(error) => (0, -error.raw_os_error().unwrap_or(libc::EINVAL), 0),
        };
        let mut reply = libc::seccomp_notif_resp { id: self.id, val, error, flags };
        // SAFETY: that is the request's structure.
        let _ = unsafe { self.listener.control(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut reply) };
    }

    /// Puts a copy of `file` in place of one of the caller's descriptors. With the flags of `open`.
    pub fn replace(&self, descriptor: i32, file: &impl AsRawFd, flags: i32) -> io::Result<()> {
        self.give(file, libc::SECCOMP_ADDFD_FLAG_SETFD as u32, descriptor, flags)
    }

    fn give(&self, file: &impl AsRawFd, how: u32, number: i32, flags: i32) -> io::Result<()> {
        let mut gift = libc::seccomp_notif_addfd {
            id: self.id,
            flags: how,
            srcfd: file.as_raw_fd() as u32,
            newfd: number as u32,
            newfd_flags: (flags & libc::O_CLOEXEC) as u32,
        };
        // SAFETY: that is the request's structure.
        unsafe { self.listener.control(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut gift) }.map(drop)
    }

    /// An entry of the caller's folder under `/proc`.
    pub fn own(&self, name: &str) -> PathBuf {
        format!("/proc/{}/{name}", self.thread).into()
    }

    /// The file behind one of the caller's descriptors.
    pub fn file(&self, descriptor: i32) -> io::Result<Metadata> {
        fs::metadata(self.own(&format!("fd/{descriptor}")))
    }

    fn memory(&self, access: i32) -> io::Result<File> {
        let memory = self.cookie().open(&self.own("mem"), access)?;
        // While the call waits, its thread's id cannot have gone to another.
        // SAFETY: the request takes the call's id.
        unsafe { self.listener.control(libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &mut { self.id }) }?;
        Ok(memory)
    }

    /// What an argument points to: at most `length` bytes, and fewer where its memory ends.
    pub fn read(&self, index: usize, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        let count = self.memory(libc::O_RDONLY)?.read_at(&mut bytes, self.arguments[index]);
        bytes.truncate(count.map_err(|_| Errno::FAULT)?);
        Ok(bytes)
    }

    pub fn write(&self, index: usize, bytes: &[u8]) -> io::Result<()> {
        let written = self.memory(libc::O_WRONLY)?.write_all_at(bytes, self.arguments[index]);
        Ok(written.map_err(|_| Errno::FAULT)?)
    }

    /// The string that an argument points to.
    pub fn text(&self, index: usize) -> io::Result<PathBuf> {
        let mut bytes = self.read(index, libc::PATH_MAX as usize)?;
        bytes.truncate(bytes.iter().position(|byte| *byte == 0).ok_or(Errno::NAMETOOLONG)?);
        Ok(OsString::from_vec(bytes).into())
    }
}
