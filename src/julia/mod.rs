//! The Julia process, its channel and the embedded Julia source. Never knows about inference.
