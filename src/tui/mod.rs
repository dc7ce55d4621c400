//! Keys, drawing and themes. Never knows the inside of the lattice.
