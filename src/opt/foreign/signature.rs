//! The terms in which the tables describe a foreign function.

/// What a function takes from Julia's heap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runtime {
    /// Nothing.
    Silent,
    /// It makes a new object each time.
    Allocates,
    /// It may need memory, as when something grows.
    MayAllocate,
}

/// All that a function does to memory. It keeps no argument, calls nothing back and never yields.
#[derive(Clone, Copy)]
pub struct Signature {
    /// A letter for each argument, as `arguments` reads them.
    pub letters: &'static str,
    pub yields: Yield,
}

/// What is done to the array that an argument is, or to the memory that it points to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// `-`
    None,
    /// `l`: reads an array's length, or where its elements lie.
    Locates,
    /// `r`
    Reads,
    /// `w`: may read and write the contents. It stores no reference to an object.
    Writes,
    /// `s`: may also change an array's length, and move its elements.
    Resizes,
    /// `f`: writes the elements of an array, with those of the arrays that it reads.
    Fills,
    /// `i`: tells the object from an equal copy.
    Identifies,
}

/// What a function returns. A number is the position of an argument, from zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Yield {
    /// A value that leads to no mutable object.
    Plain,
    /// A pointer into the argument, or into what it points to.
    Address(usize),
    /// A new array.
    New,
    /// A new array with the elements of those that it reads.
    Copy,
    /// A new array that shares the memory of the argument.
    Overlay(usize),
    /// A new string, whose bytes the caller has yet to write.
    Blank,
    /// One of its arguments, or anything that they hold.
    Found,
}

impl Signature {
    pub fn arguments(self) -> impl Iterator<Item = Access> {
        self.letters.bytes().map(|letter| match letter {
            b'-' => Access::None,
            b'l' => Access::Locates,
            b'r' => Access::Reads,
            b'w' => Access::Writes,
            b's' => Access::Resizes,
            b'f' => Access::Fills,
            b'i' => Access::Identifies,
            _ => unreachable!("the tables use no other letter"),
        })
    }
}
