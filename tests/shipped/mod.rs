//! What comes with the judge: problems, guides, completions and schemas.

mod bundled;
mod describing;
mod guides;
mod manual;
