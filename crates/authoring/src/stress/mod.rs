//! `judge stress`: finds an input that breaks a solution, and makes it small.

mod draws;
mod keep;
mod part;
mod reduce;
mod reference;
mod search;
mod shrink;
mod stored_failure;
mod subject;

pub use draws::{DEFAULT_MAX_SIZE, Draw, Generator, LARGEST_SEED};
pub use keep::{NewTest, Saved, add_test, keep_in_cache, save_as_test};
pub use part::{Part, wrong_part};
pub(crate) use reduce::TIME_MARGIN;
pub use reduce::{Ending, Method, Reduction, reduce};
pub use reference::{NoReference, with_answers};
pub use search::{Bounds, Hit, Search, search};
pub use stored_failure::{Obstacle, prepare_to_shrink};
pub use subject::{Failure, Subject};
pub(crate) use subject::{generate, programs_for_new_inputs};
