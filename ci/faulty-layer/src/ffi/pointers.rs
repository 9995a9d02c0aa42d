//! The pointer arguments that faults read and write. Each has the layout of a C pointer.

use super::cl::{CL_INVALID_VALUE, CL_SUCCESS};
use std::ffi::{CStr, c_char};

/// An array that the application passes in, or NULL.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct List<T>(*const T);

impl<T: Copy> List<T> {
    pub const NULL: Self = Self(std::ptr::null());

    /// A list that lives as long as the process, so that no driver can outlive it. NULL if empty.
    pub fn of(items: Vec<T>) -> Self {
        if items.is_empty() { Self::NULL } else { Self(items.leak().as_ptr()) }
    }

    /// For a list that the call at hand declares as an address.
    pub fn at_address(address: usize) -> Self {
        Self(address as *const T)
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn address(self) -> usize {
        self.0.addr()
    }

    /// The item at `index`, which must be below the length that the call states.
    pub fn get(self, index: usize) -> Option<T> {
        // SAFETY: OpenCL requires a list that is not NULL to have the stated length.
        (!self.is_null()).then(|| unsafe { self.0.add(index).read_unaligned() })
    }

    /// The first `length` items; none for NULL.
    pub fn read(self, length: usize) -> Vec<T> {
        (0..length).map_while(|index| self.get(index)).collect()
    }

    /// Points to a changed copy of the first `length` items. NULL stays NULL.
    pub fn edit(&mut self, length: usize, change: impl FnOnce(&mut [T])) {
        let mut items = self.read(length);
        if !items.is_empty() {
            change(&mut items);
            *self = Self::of(items);
        }
    }
}

impl List<usize> {
    /// One coordinate of an origin or a region; 0 for NULL.
    pub fn at(self, index: usize) -> usize {
        self.get(index).unwrap_or(0)
    }
}

/// A string that the application passes in, or NULL.
pub type Text = List<u8>;

impl Text {
    /// The bytes before the terminator; none for NULL.
    pub fn bytes(self) -> Vec<u8> {
        if self.is_null() {
            return Vec::new();
        }
        // SAFETY: OpenCL requires a string without a stated length to be terminated.
        unsafe { CStr::from_ptr(self.0.cast::<c_char>()) }.to_bytes().to_vec()
    }

    pub fn string(self) -> String {
        String::from_utf8_lossy(&self.bytes()).into_owned()
    }

    pub fn contains(self, word: &str) -> bool {
        self.string().contains(word)
    }

    pub fn terminated(mut bytes: Vec<u8>) -> Self {
        bytes.push(0);
        Self::of(bytes)
    }

    pub fn without(self, word: &str) -> Self {
        Self::terminated(self.string().replace(word, "").into_bytes())
    }
}

/// A place for a result, or NULL.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T: Copy> Out<T> {
    pub const NULL: Self = Self(std::ptr::null_mut());

    /// For one call, made while `place` is alive.
    pub fn to(place: &mut T) -> Self {
        Self(place)
    }

    /// Like [`Self::to`], for a call that is told the length.
    pub fn to_all(places: &mut [T]) -> Self {
        Self(places.as_mut_ptr())
    }

    /// For memory that the driver has mapped or allocated.
    pub fn at(address: usize) -> Self {
        Self(address as *mut T)
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// What the driver has written.
    pub fn get(self) -> Option<T> {
        List(self.0).get(0)
    }

    pub fn set(self, value: T) {
        if !self.is_null() {
            // SAFETY: OpenCL requires a result pointer that is not NULL to be writable.
            unsafe { self.0.write_unaligned(value) }
        }
    }

    /// Writes an array, which must fit in the room that the call states.
    pub fn set_all(self, values: &[T]) {
        for (index, &value) in values.iter().enumerate().filter(|_| !self.is_null()) {
            Self(self.0.wrapping_add(index)).set(value);
        }
    }

    /// Swaps `other` with as many items of an allocation, which nothing may be using.
    pub fn exchange(self, other: &mut [T]) {
        // SAFETY: the caller took the length from the allocation, which is alive, and `other` is the layer's own.
        unsafe { std::ptr::swap_nonoverlapping(self.0, other.as_mut_ptr(), other.len()) }
    }

    pub fn cast<U>(self) -> Out<U> {
        Out(self.0.cast())
    }
}

/// Where the answer to a query goes.
#[derive(Clone, Copy)]
pub struct Reply {
    pub size: usize,
    pub value: Out<u8>,
    pub size_out: Out<usize>,
}

impl Reply {
    /// The start of the answer as an integer or an array of them, if there is room for one.
    pub fn get<T: Copy>(self) -> Option<T> {
        self.place().get()
    }

    pub fn set<T: Copy>(self, value: T) {
        self.place().set(value);
    }

    fn place<T: Copy>(self) -> Out<T> {
        if self.size >= size_of::<T>() { self.value.cast() } else { Out::NULL }
    }

    /// Answers with `bytes`, by the rules common to all queries.
    pub fn give(self, bytes: &[u8]) -> i32 {
        if !self.value.is_null() {
            if self.size < bytes.len() {
                return CL_INVALID_VALUE;
            }
            // SAFETY: the application's buffer has `size` bytes, and `bytes` is the layer's own.
            unsafe { self.value.0.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
        }
        self.size_out.set(bytes.len());
        CL_SUCCESS
    }

    /// The whole answer of `query`, which is asked for the size and then for the bytes.
    pub fn collect(query: impl Fn(Self) -> i32) -> Option<Vec<u8>> {
        let mut size = 0;
        if query(Self { size: 0, value: Out::NULL, size_out: Out::to(&mut size) }) != CL_SUCCESS {
            return None;
        }
        let mut bytes = vec![0; size];
        let code = query(Self { size, value: Out(bytes.as_mut_ptr()), size_out: Out::NULL });
        (code == CL_SUCCESS).then_some(bytes)
    }
}
