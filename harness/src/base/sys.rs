//! Everything that is particular to the operating system. Only Unix is implemented.

use signal_hook::consts::{SIGHUP, SIGKILL, TERM_SIGNALS};
use std::{
    env,
    ffi::OsString,
    fs::File,
    io,
    os::{
        fd::{AsFd, AsRawFd, OwnedFd},
        unix::{
            fs::FileExt,
            process::{CommandExt, ExitStatusExt},
        },
    },
    path::PathBuf,
    process::{Child, Command, ExitStatus},
    sync::{
        Arc, LazyLock, Once,
        atomic::{AtomicBool, Ordering},
    },
};

/// The two-way channel between a supervisor and a worker.
pub use std::os::unix::net::UnixStream as Channel;

/// The name under which `cl3` looks for the loader.
pub const OPENCL_LOADER: &str = if cfg!(target_os = "macos") {
    "/System/Library/Frameworks/OpenCL.framework/OpenCL"
} else {
    "libOpenCL.so.1"
};

/// Where clverdict keeps what it installs: `CLVERDICT_HOME`, or `clverdict` in the user's cache.
pub fn home() -> Option<PathBuf> {
    let var = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let cache = || var("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    var("CLVERDICT_HOME").or_else(|| Some(cache()?.join("clverdict")))
}

/// Starts a worker with `channel` as its standard input, in a process group of its own: Ctrl-C then reaches
/// the supervisor alone, and a kill reaches the compilers that the driver started.
pub fn spawn_worker(mut command: Command, channel: Channel) -> io::Result<Child> {
    command.stdin(OwnedFd::from(channel)).process_group(0).spawn()
}

/// In a worker: takes the channel away from standard input, where the driver's children would inherit it.
pub fn take_worker_channel() -> io::Result<Channel> {
    let channel = io::stdin().as_fd().try_clone_to_owned()?;
    let null = File::open("/dev/null")?;
    // SAFETY: both descriptors are open, and standard input stays open afterwards.
    unsafe { libc::dup2(null.as_raw_fd(), libc::STDIN_FILENO) };
    Ok(channel.into())
}

/// Makes standard output a copy of `target`, after writing what C's streams still hold for the old one.
pub(crate) fn point_stdout_at(target: &impl AsFd) -> io::Result<()> {
    flush_c_streams();
    // SAFETY: both descriptors are open, and standard output stays open afterwards.
    let failed = unsafe { libc::dup2(target.as_fd().as_raw_fd(), libc::STDOUT_FILENO) } < 0;
    if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Writes what a driver has given to C's `printf`, which keeps it in a buffer.
pub(crate) fn flush_c_streams() {
    // SAFETY: NULL stands for all open streams, each of which has a lock.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}

/// Kills the process group that `leader` was started in.
pub fn kill_group(leader: u32) {
    // SAFETY: sending a signal touches no memory.
    unsafe { libc::kill(-(leader as libc::pid_t), libc::SIGKILL) };
}

/// Ends a worker and its children at once. A driver's exit handlers may hang, so none runs.
pub fn end_worker() -> ! {
    kill_group(std::process::id());
    // SAFETY: `_exit` may be called at any time.
    unsafe { libc::_exit(0) }
}

/// Reads from `offset` without moving the position that a worker writes at.
pub fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}

/// The first `len` bytes of `file`, as memory whose changes outlive this process. It is never unmapped.
pub(crate) fn map_for_good(file: &File, len: usize) -> io::Result<&'static mut [u8]> {
    let access = libc::PROT_READ | libc::PROT_WRITE;
    // SAFETY: a new mapping at an address of the system's choice overlaps nothing.
    let start =
        unsafe { libc::mmap(std::ptr::null_mut(), len, access, libc::MAP_SHARED, file.as_raw_fd(), 0) };
    if start == libc::MAP_FAILED {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the mapping has that length and stays, and this is the only reference to it.
    Ok(unsafe { std::slice::from_raw_parts_mut(start.cast(), len) })
}

/// Sets variables in this very process. For `--in-process`, before OpenCL is loaded; later calls do nothing.
pub(crate) fn set_own_environment(variables: Vec<(String, OsString)>) {
    static SET: Once = Once::new();
    // SAFETY: no driver is loaded yet, and Rust code reads the environment under the lock that this takes.
    SET.call_once(|| variables.into_iter().for_each(|(name, value)| unsafe { env::set_var(name, value) }));
}

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Turns Ctrl-C, termination requests and the loss of the terminal into [`interrupted`]. A second one must not
/// kill, since `timeout` sends two.
pub fn catch_interrupts() -> io::Result<()> {
    // Under `nohup` a run outlives its terminal.
    let hang_up = (!is_ignored(SIGHUP)).then_some(&SIGHUP);
    for &signal in TERM_SIGNALS.iter().chain(hang_up) {
        signal_hook::flag::register(signal, INTERRUPTED.clone())?;
    }
    Ok(())
}

fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills in the present one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Whether a process ended by a signal that people and CI systems send to end a job. A handler that catches one
/// exits, by custom, with 128 more.
pub(crate) fn was_told_to_end(status: ExitStatus) -> bool {
    let signal = status.signal().or(status.code().map(|code| code - 128));
    signal.is_some_and(|signal| TERM_SIGNALS.contains(&signal) || [SIGHUP, SIGKILL].contains(&signal))
}

/// Stops the run as Ctrl-C would.
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// The number of threads that can run at once.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub fn has_avx2() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

pub fn is_root() -> bool {
    // SAFETY: the call has no arguments and cannot fail.
    unsafe { libc::geteuid() == 0 }
}
