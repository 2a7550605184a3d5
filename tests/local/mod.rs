//! A contestant's loop: a round in one folder, their own flags, `judge run`, `--watch`, `--debug` and scored problems.

mod adding;
mod debugging;
mod flags;
mod listening;
mod round;
mod running;
mod scored;
mod session;
mod watching;
