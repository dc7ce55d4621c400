//! The layers that Julia lacks, written against the public `Layer` trait alone. Never knows about
//! the interpreter.

mod interval;
mod range;
mod taint;
#[cfg(test)]
mod tests;

use crate::lattice::Extension;

/// In the order of their keys.
pub fn registry() -> Vec<Extension> {
    vec![Extension::of::<range::Range>(), Extension::of::<taint::Taint>()]
}
