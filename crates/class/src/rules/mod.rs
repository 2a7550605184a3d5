//! A teacher's rules: rounds, lateness and adjustments.
//!
//! `grades` and `lateness` are pure functions of judged submissions. The rest reads what they go by.

mod adjustments;
mod arrivals;
mod contest;
mod grades;
mod lateness;
pub(crate) mod settings;
#[cfg(test)]
mod tests;
mod times;

pub use adjustments::{is_adjustments, read_adjustments};
pub use arrivals::arrivals;
pub use grades::{Terms, apply_rules};
pub use lateness::{Lateness, extension, reveals_secrets};
pub use times::{due_time, zone_of};
