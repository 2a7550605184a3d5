//! Homework and contests in the browser: accounts, pages, handing in, and what staff do.
//!
//! The workspace says who takes part, in what, and by which rules. The store holds what they have done. Requests
//! read both through one `View`, which is replaced whole. This crate reads no environment and prints nothing.

pub mod accounts;
mod api;
mod assets;
mod events;
mod export;
mod form;
mod hand_in;
mod judging;
mod limits;
mod logins;
mod pages;
mod records;
mod routes;
mod setup;
mod site;
mod standings;
pub mod statement;
mod view;
mod visit;

pub use site::start;
