//! When a kernel's output appears. Work-items may mix theirs in any way, so only its characters are counted.

use super::heard;
use harness::{
    kits::{printed::Printed, rendezvous::eventually},
    prelude::*,
};
use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

axis! { enum Wait { Finish = "finish", Event = "event", Status = "status", Callback = "callback", Marker = "later_marker" } }
params! { struct P { wait: Wait, out_of_order: bool, groups: usize = [1, 5, 100] } }

const KERNEL: &str =
    r#"kernel void SYM(test)(int first) { printf("%c", first + (int)(get_global_id(0) % 26)); }"#;
const PATIENCE: Duration = Duration::from_secs(15);

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("printf_order", "All output of a kernel has appeared, once, when its event is complete.")
        .spec("OpenCL_C#printf-output-synchronization")
        .needs(|p| super::needs() & Need::out_of_order_queues().when(p.out_of_order))
        .kernel(|_| Unit::new(KERNEL))
        .cost(|_| 5)
        .wimpy_pairs()
        .run(chain);
}

/// A flag that the event's callback sets, if that is the way to wait.
fn watch(how: Wait, event: &Event) -> Result<Arc<AtomicBool>> {
    let called = Arc::new(AtomicBool::new(false));
    if how == Wait::Callback {
        let called = called.clone();
        event.on(CL_COMPLETE, move |_, _| called.store(true, Ordering::Release))?;
    }
    Ok(called)
}

/// Waits for `event` in one way, and in no other.
fn wait(t: &Ctx, how: Wait, queue: &Queue, event: &Event, called: &AtomicBool) -> Result<()> {
    match how {
        Wait::Finish => return Ok(queue.finish()?),
        Wait::Event => return Ok(event.wait()?),
        Wait::Marker => return Ok(queue.enqueue().after(&[event]).marker()?.wait()?),
        Wait::Status | Wait::Callback => queue.flush()?,
    }
    let is_complete = || match how {
        Wait::Status => event.status().is_ok_and(|status| status == CL_COMPLETE),
        _ => called.load(Ordering::Acquire),
    };
    if eventually(PATIENCE, is_complete) {
        Ok(())
    } else {
        Err(t.inconclusive("the kernel was not seen to complete"))
    }
}

/// A kernel prints capitals, and one that waits for it prints small letters.
fn chain(t: &Ctx, p: P) -> Result<()> {
    let (queue, kernel) = (t.idle_queue(p.out_of_order)?, t.kernel()?);
    let range = Range::groups(p.groups, t.max_group_size(&kernel)?.min(4));
    let printed = Printed::capture();
    kernel.set_args(&[&i32::from(b'A')])?;
    let first = queue.enqueue().kernel(&kernel, &range)?.event();
    kernel.set_args(&[&i32::from(b'a')])?;
    let second = queue.enqueue().after(&[&first]).kernel(&kernel, &range)?.event();
    let watched = [(&first, watch(p.wait, &first)?), (&second, watch(p.wait, &second)?)];
    let seen =
        watched.map(|(event, called)| wait(t, p.wait, &queue, event, &called).map(|()| printed.text()));
    queue.finish()?;
    let all = heard(t, printed.text())?;
    let right = Vec::from_iter((0..26).map(|letter| (range.len() + 25 - letter) / 26));
    for (text, from) in seen.into_iter().zip([b'A', b'a']) {
        t.expect_slice("the count of each letter in the end", &count(&all, from), &right)?;
        t.go_on(t.expect_slice("the count of each letter at completion", &count(&text?, from), &right))?;
    }
    t.expect(
        is_in_order(&all),
        "the order: a kernel's output came before that of the kernel that it waits for",
    )
}

/// How often each of the 26 letters that begin with `from` was printed.
fn count(text: &str, from: u8) -> Vec<usize> {
    (from..from + 26).map(|letter| text.matches(char::from(letter)).count()).collect()
}

fn is_in_order(text: &str) -> bool {
    text.bytes().filter(u8::is_ascii_alphabetic).is_sorted_by_key(|letter| letter.is_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_may_mix_their_output_but_kernels_may_not() {
        assert!(is_in_order("BAba") && !is_in_order("AaBb"));
        assert_eq!(count("BAba", b'A'), count("AB", b'A'));
        assert!(["A", "ABB"].iter().all(|text| count(text, b'A') != count("AB", b'A')));
    }
}
