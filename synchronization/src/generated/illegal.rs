//! The ways in which a program can be wrong, so that its result would say nothing about a driver.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illegal {
    /// It would not compile, or C would give an expression another type than ours.
    IllFormed,
    Race,
    /// Only some items of a group reach a barrier or a collective function, or they reach it in different rounds of a loop.
    DivergentBarrier,
    /// A signed overflow, an inexact floating-point result, a conversion or shift out of range, or a
    /// division by zero.
    Arithmetic,
    /// The result could differ with the sizes or the members of the sub-groups.
    DependsOnSubGroups,
    OutOfBounds,
    Uninitialised,
    /// A loop runs for so long that it could be taken for a hang.
    TooLong,
}

pub fn require(condition: bool, otherwise: Illegal) -> Result<(), Illegal> {
    if condition { Ok(()) } else { Err(otherwise) }
}
