//! Cases that play a faulty worker. They run under `--host`, with no driver.

use harness::prelude::*;
use std::{env, fs, io::Write, process, thread, time::Duration};

params! { struct P { n: u32 = 0..3 } }

type Misdeed = fn(&Ctx) -> Result<()>;

/// In each of these tests, the case `n=1` misbehaves and its neighbours pass.
const MISDEEDS: [(&str, Misdeed); 13] = [
    ("passes", |t| t.expect(true, "")),
    ("fails", |t| t.expect_slice("sums", &[1_u32, 2, 4], &[1, 2, 3])),
    ("fails_by_seed", |t| t.expect_eq("a draw", t.rng().u32(), 0)),
    ("warns", |t| Err(t.inconclusive("a log said FAILED <b>\u{1b}[31m\u{e9}"))),
    ("skips", |t| Err(t.skip("needs a miracle"))),
    ("checks_nothing", |_| Ok(())),
    ("panics", |_| panic!("a bug in the test")),
    ("panics_in_a_callback", |_| callback()),
    ("crashes", |_| process::abort()),
    ("exits", |_| process::exit(0)),
    ("hangs", |_| hang()),
    ("outlives_its_kill", |_| outlive()),
    ("writes_garbage", |_| scribble()),
];

pub fn register(suite: &mut Suite) {
    for (name, misdeed) in MISDEEDS {
        suite
            .test::<P>(name, "The middle case does what the name says.")
            .spec("OpenCL_API#opencl-runtime")
            .also_checks(&["OpenCL_API#valid-usage", "OpenCL_API#opencl-runtime"])
            .runs_on_host()
            .run(move |t, p| if p.n == 1 { misdeed(t) } else { t.expect(true, "") });
    }
}

/// A panic cannot leave a function that a driver calls, so it aborts the process.
fn callback() -> Result<()> {
    extern "C" fn called() {
        panic!("a bug in the callback");
    }
    called();
    Ok(())
}

/// Hangs, after writing the worker's id to the file that `MOCK_PID_FILE` names.
fn hang() -> Result<()> {
    if let Some(path) = env::var_os("MOCK_PID_FILE") {
        fs::write(path, process::id().to_string())?;
    }
    loop {
        thread::sleep(Duration::from_secs(1));
    }
}

/// What a process stuck in a kernel driver looks like from outside: the kill does not close the channel.
fn outlive() -> Result<()> {
    use std::os::unix::process::CommandExt;
    process::Command::new("sleep").arg("20").stdin(channel()?).process_group(0).spawn()?;
    hang()
}

fn scribble() -> Result<()> {
    println!("and some noise on standard output");
    fs::File::from(channel()?).write_all(b"\xff{not json\n")?;
    hang()
}

/// The worker's channel, which is the first descriptor that it opens.
fn channel() -> Result<std::os::fd::OwnedFd> {
    // SAFETY: descriptor 3 is the channel, which stays open as long as the worker lives.
    Ok(unsafe { std::os::fd::BorrowedFd::borrow_raw(3) }.try_clone_to_owned()?)
}
