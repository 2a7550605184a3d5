//! `judge test`.

mod arguments;
mod inputs;
mod kept;
mod left_out;
mod once;
mod scored;
mod transcript;
mod watch;

pub use self::arguments::Arguments;
use crate::console::Console;
use crate::exit::{Abort, Exit};

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Abort> {
    match arguments.watch {
        true => watch::run(arguments, console),
        false => once::run(arguments, console, None, &mut Default::default()),
    }
}
