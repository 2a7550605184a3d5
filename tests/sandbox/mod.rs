//! Isolation and limits, at each level and as each kind of user.

#[macro_use]
mod host;
mod isolation;
mod limits;
mod ordinary;
mod shortages;
mod warm;
