//! What the profiles about queues and memory do with commands of any kind.

use super::shape::Shape;
use crate::{
    ffi::{
        Call, Command, Handle, Out, Waits,
        calls::*,
        cl::*,
        extensions::{UsmCopy, UsmFill, UsmMigrate},
    },
    inject::Shared,
    memo::Memo,
};
use std::sync::atomic::{AtomicUsize, Ordering};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Blocking,
    Queued,
    /// A marker or a barrier, for which an empty wait list means all earlier commands.
    Fence,
}

/// A hook for every command that has a wait list.
pub trait Around: Copy + Shared {
    fn around<C: Command>(self, command: C, kind: Kind) -> C::Output;

    fn install(self, shape: &mut Shape) {
        macro_rules! hook {
            ($($command:ident)*: $kind:expr) => {$(
                shape.hook(move |c: $command| {
                    let kind: fn($command) -> Kind = $kind;
                    self.around(c, kind(c))
                });
            )*};
        }
        hook!(SvmCopy SvmMap Read Write ReadRect WriteRect Map ReadImage WriteImage MapImage UsmCopy:
            |c| if c.blocking == CL_FALSE { Kind::Queued } else { Kind::Blocking });
        hook!(SvmFill SvmUnmap SvmMigrate SvmEnqueueFree CopyBuffer Fill CopyRect Migrate Unmap: |_| Kind::Queued);
        hook!(FillImage CopyImage ImageToBuffer BufferToImage Launch Task NativeKernel: |_| Kind::Queued);
        hook!(UsmFill UsmMigrate: |_| Kind::Queued);
        hook!(Marker Barrier: |_| Kind::Fence);
    }
}

/// Makes a command wait for `event` too. A wait list that is malformed stays so.
pub fn after<C: Command>(mut command: C, event: Handle) -> C {
    let Waits { count, list } = command.waits();
    if (count == 0) == list.is_null() {
        command.set_waits(Waits::of([command.waits().events(), vec![event]].concat()));
    }
    command
}

/// Enqueues a command, and runs `action` when it has ended or was refused.
pub fn then<C: Command>(mut command: C, action: impl FnOnce() + Send + 'static) -> C::Output {
    static ACTIONS: Memo<usize, Box<dyn FnOnce() + Send>> = Memo::new();
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    extern "system" fn run(_: Handle, _: i32, key: usize) {
        ACTIONS.take(key).into_iter().for_each(|action| action());
    }

    let (wanted, mut event) = (command.event(), 0);
    command.set_event(Out::to(&mut event));
    let output = command.forward();
    if event == 0 {
        action();
        return output;
    }
    let data = NEXT.fetch_add(1, Ordering::Relaxed);
    ACTIONS.swap(data, Box::new(action));
    SetEventCallback { event, trigger: CL_COMPLETE, callback: Some(run), data }.forward();
    wanted.set(event);
    if wanted.is_null() {
        ReleaseEvent { event }.forward();
    }
    output
}
