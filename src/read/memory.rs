//! Has a second core make memory ready while the engine starts on a large capture.
//!
//! The first write to each page is slow, and on a virtual machine such writes can take a third of
//! a short run. The allocator hands out a block that was just freed before it takes a new one.

use std::hint::black_box;
use std::thread;

/// Inferring a call takes more than this many times the text of its facts.
const GROWTH: usize = 8;
const BLOCK: usize = 4 << 20;
const MOST_BLOCKS: usize = 8;

pub fn prepare_for(text_bytes: usize) {
    let count = (text_bytes.saturating_mul(GROWTH) / BLOCK).min(MOST_BLOCKS);
    if count > 1 && thread::available_parallelism().is_ok_and(|cores| cores.get() > 1) {
        let _ = thread::Builder::new().spawn(move || {
            // All are reserved before any is freed, so that they are different blocks.
            let blocks: Vec<_> = (0..count).map(|_| Vec::with_capacity(BLOCK)).collect();
            for mut block in blocks {
                block.resize(BLOCK, 1_u8);
                black_box(block);
            }
        });
    }
}
