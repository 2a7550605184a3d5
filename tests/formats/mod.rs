//! Problems in other judges' formats, in archives and in bare folders.

mod archives;
mod as_kept;
mod cms;
mod damaged;
mod dmoj;
mod expansion;
mod fps;
mod hydro;
mod kattis;
mod links;
mod older;
mod plain;
mod polygon;
mod several;
mod task_maker;
mod unused;
