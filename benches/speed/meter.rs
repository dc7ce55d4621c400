//! Measures the time and the allocations of a piece of work on this thread.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::time::Instant;

use mimalloc::MiMalloc;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub milliseconds: f64,
    /// All that was asked for. Growing a block counts its whole new size, as it does in Julia.
    pub bytes: usize,
}

impl Cost {
    pub fn of(work: &mut dyn FnMut()) -> Self {
        let (bytes, start) = (BYTES.get(), Instant::now());
        work();
        Self { milliseconds: start.elapsed().as_secs_f64() * 1e3, bytes: BYTES.get() - bytes }
    }

    pub fn megabytes(self) -> f64 {
        self.bytes as f64 / 1e6
    }

    /// The quickest run is the one that the rest of the machine disturbed least.
    pub fn least(costs: impl IntoIterator<Item = Self>) -> Self {
        costs
            .into_iter()
            .min_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds))
            .unwrap_or_default()
    }
}

thread_local!(static BYTES: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed on unchanged to the program's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BYTES.set(BYTES.get() + layout.size());
        unsafe { MiMalloc.alloc(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        BYTES.set(BYTES.get() + size);
        unsafe { MiMalloc.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}
