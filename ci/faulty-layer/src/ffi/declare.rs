//! Macros that turn the signature of an entry point into a struct of its arguments.

/// An entry point is in the dispatch table, unless its name is followed by `[extension]`.
macro_rules! route {
    ($entry:ident) => {
        Route::Slot(std::mem::offset_of!(cl::cl_icd::cl_icd_dispatch, $entry) / size_of::<usize>())
    };
    ($entry:ident extension) => {
        Route::Extension(stringify!($entry))
    };
}

/// Implements `Call`. The fields must have the layout and order of the C parameters.
macro_rules! calls {
    ($($call:ident = $entry:ident $([$how:ident])? ($($field:ident: $ty:ty),*) -> $output:ty;)*) => {$(
        #[derive(Clone, Copy)]
        pub struct $call { $(pub $field: $ty),* }

        const _: () = {
            const ROUTE: Route = route!($entry $($how)?);
            static HOOKS: stack::Stack<$call> = stack::Stack::new();
            type Entry = extern "system" fn($($ty),*) -> $output;

            extern "system" fn intercept($($field: $ty),*) -> $output {
                stack::at(stack::APPLICATION, || $call { $($field),* }.forward())
            }

            impl Call for $call {
                type Output = $output;

                fn forward(self) -> $output {
                    HOOKS.pass(self, || {
                        // SAFETY: the route leads to this entry point, whose C signature `Entry` repeats.
                        let entry = unsafe { std::mem::transmute::<usize, Entry>(ROUTE.below()) };
                        entry($(self.$field),*)
                    })
                }

                fn install(table: &mut Table, level: usize, hook: Hook<Self>) {
                    HOOKS.push(level, hook);
                    ROUTE.divert(table, intercept as Entry as usize);
                }
            }
        };
    )*};
}

/// Implements `Command`, adding the queue, the wait list and the event to the listed parameters.
macro_rules! commands {
    ($($call:ident = $entry:ident $([$how:ident])? ($($field:ident: $ty:ty),* $(; $code:ident)?) -> $output:ty;)*) => {$(
        calls! {
            $call = $entry $([$how])? (
                queue: Handle, $($field: $ty,)*
                wait_count: u32, wait_list: List<Handle>, event: Out<Handle> $(, $code: Out<i32>)?
            ) -> $output;
        }

        impl Command for $call {
            fn queue(&self) -> Handle {
                self.queue
            }

            fn waits(&self) -> Waits {
                Waits { count: self.wait_count, list: self.wait_list }
            }

            fn set_waits(&mut self, waits: Waits) {
                (self.wait_count, self.wait_list) = (waits.count, waits.list);
            }

            fn event(&self) -> Out<Handle> {
                self.event
            }

            fn set_event(&mut self, event: Out<Handle>) {
                self.event = event;
            }
        }
    )*};
}

/// Implements `Query`, adding the name and the reply to the listed objects.
macro_rules! queries {
    ($($call:ident = $entry:ident $([$how:ident])? ($($object:ident: $ty:ty),*);)*) => {$(
        calls! {
            $call = $entry $([$how])? ($($object: $ty,)* name: u32, size: usize, value: Out<u8>, size_out: Out<usize>) -> i32;
        }

        impl Query for $call {
            fn name(&self) -> u32 {
                self.name
            }

            fn reply(&self) -> Reply {
                Reply { size: self.size, value: self.value, size_out: self.size_out }
            }

            fn bytes(&self) -> Option<Vec<u8>> {
                Self::ask_bytes($(self.$object,)* self.name)
            }
        }

        #[allow(dead_code, reason = "not every kind of object is asked in both ways")]
        impl $call {
            /// The answer from beneath, an integer or an array of them.
            pub fn ask<T: Copy + Default>($($object: $ty,)* name: u32) -> Option<T> {
                let mut answer = T::default();
                let value = Out::to(&mut answer).cast();
                let code = Self { $($object,)* name, size: size_of::<T>(), value, size_out: Out::NULL }.forward();
                (code == cl::CL_SUCCESS).then_some(answer)
            }

            /// The answer from beneath, of any length.
            pub fn ask_bytes($($object: $ty,)* name: u32) -> Option<Vec<u8>> {
                Reply::collect(|Reply { size, value, size_out }| {
                    Self { $($object,)* name, size, value, size_out }.forward()
                })
            }
        }
    )*};
}
