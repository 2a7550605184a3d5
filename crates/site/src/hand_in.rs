//! Takes a program from whoever may hand it in.

use std::io::{Cursor, Read};
use std::path::Path;

use axum::body::Bytes;
use axum::http::StatusCode;
use jiff::Timestamp;
use judge_engine::batch::{check_name, file_tree};
use judge_files::is_clutter;
use judge_model::ByteSize;
use judge_server::{Refusal, Survives};

use crate::limits::{NAME_PARTS, SOURCE, SOURCE_FILES, SUBMISSIONS_IN_ROUND, UPLOAD, UPLOAD_FILES};
use crate::records::{Files, Submission, Update, tables};
use crate::setup::{Entry, Person};
use crate::site::Site;
use crate::standings::RoundView;
use crate::view::Audience;
use crate::visit::forbidden;

#[derive(Clone)]
pub struct Program {
    /// `None` where the names of its files say.
    pub language: Option<String>,
    pub files: Files,
}

impl Entry {
    pub fn takes_outputs(&self) -> bool {
        self.problem().is_some_and(|it| it.task.is_output_only())
    }

    pub fn size_limit(&self) -> ByteSize {
        if self.takes_outputs() { UPLOAD } else { SOURCE }
    }
}

impl Program {
    /// Files that were uploaded are taken in place of the text.
    pub fn new(
        site: &Site,
        entry: &Entry,
        language: &str,
        typed: &str,
        uploads: &[(String, Bytes)],
    ) -> Result<Self, Refusal> {
        let languages = site.languages();
        let chosen = Some(language.trim()).filter(|it| !it.is_empty() && !entry.takes_outputs());
        let chosen =
            chosen.map(|it| languages.canonical_name(it)).transpose().map_err(Refusal::invalid)?;
        if let Some(name) = chosen.filter(|name| languages.names().all(|it| it != *name)) {
            return Err(Refusal::invalid(format!("`{name}` is not taken; hand in a source")));
        }
        let mut files = unpacked(
            uploads,
            entry.size_limit(),
            if entry.takes_outputs() { UPLOAD_FILES } else { SOURCE_FILES },
        )?;
        if entry.takes_outputs() {
            let cause = "this problem takes output files; upload them, or a zip of them";
            return if files.is_empty() {
                Err(Refusal::invalid(cause))
            } else {
                Ok(Self { language: None, files })
            };
        }
        let is_text = |name: &String| {
            Path::new(name).extension().is_none_or(|it| it.eq_ignore_ascii_case("txt"))
        };
        if files.len() <= 1 && files.keys().all(is_text) {
            let text = files.pop_first().map_or_else(|| typed.as_bytes().to_vec(), |(_, it)| it);
            check_size(text.len(), SOURCE)?;
            if text.trim_ascii().is_empty() {
                return Err(Refusal::invalid("there is no program; type one, or choose a file"));
            }
            let name = languages
                .file_name_for(chosen.ok_or_else(|| Refusal::invalid("choose the language"))?);
            let name = name.map_err(Refusal::invalid)?.to_string_lossy().into_owned();
            files.insert(name, text);
        }
        let names = Vec::from_iter(files.keys().map(Path::new));
        let language = match chosen.filter(|_| uploads.is_empty()) {
            Some(name) => name,
            None => languages.of_upload(&names, chosen, &entry.id).map_err(Refusal::invalid)?,
        };
        if !site.can_run(language) {
            return Err(Refusal::invalid(format!("this server has no {language}")));
        }
        // A problem may have its own idea of what a .py file is.
        let is_stated = chosen == Some(language) || files.len() > 1;
        Ok(Self { language: is_stated.then(|| language.into()), files })
    }
}

/// A zip stands for its files, less a folder around them all.
fn unpacked(
    uploads: &[(String, Bytes)],
    most: ByteSize,
    most_files: usize,
) -> Result<Files, Refusal> {
    let mut all = Vec::new();
    match uploads {
        [(name, zip)] if name.to_lowercase().ends_with(".zip") => {
            let damaged = |error: &dyn std::fmt::Display| {
                Refusal::invalid(format!("the zip cannot be read: {error}"))
            };
            let mut archive =
                zip::ZipArchive::new(Cursor::new(&zip[..])).map_err(|it| damaged(&it))?;
            let mut size = 0;
            for index in 0..archive.len() {
                let file = archive.by_index(index).map_err(|it| damaged(&it))?;
                let name = file.name().map_err(|it| damaged(&it))?.replace('\\', "/");
                let name = name.trim_start_matches("./").to_owned();
                if file.is_file()
                    && !name.ends_with('/')
                    && !name.split('/').any(|it| is_clutter(it.as_ref()))
                {
                    let mut contents = Vec::new();
                    size += file
                        .take(most.0 + 1)
                        .read_to_end(&mut contents)
                        .map_err(|it| damaged(&it))?;
                    check_size(size, most)?;
                    all.push((name, contents));
                }
            }
            while let Some(top) =
                all.first().and_then(|(name, _)| Some(name[..=name.find('/')?].to_owned()))
                && all.iter().all(|(name, _)| name.starts_with(&top))
            {
                all.iter_mut().for_each(|(name, _)| *name = name.split_off(top.len()));
            }
        }
        _ => all.extend(
            uploads
                .iter()
                .filter(|it| !is_clutter(it.0.as_ref()))
                .map(|(name, it)| (name.clone(), it.to_vec())),
        ),
    }
    check_size(all.iter().map(|(_, it)| it.len()).sum(), most)?;
    if all.iter().any(|(name, _)| name.split('/').count() > NAME_PARTS) {
        return Err(Refusal::invalid(format!(
            "a file lies deeper than the limit of {} folders",
            NAME_PARTS - 1
        )));
    } else if all.len() > most_files {
        return Err(Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("it has more than the limit of {most_files} files"),
        ));
    }
    let Some(((first, _), others)) = all.split_first() else {
        let cause = "the upload holds only hidden files or backups";
        return if uploads.is_empty() { Ok(Files::new()) } else { Err(Refusal::invalid(cause)) };
    };
    let files = Files::from_iter(all.iter().cloned());
    if files.len() < all.len() {
        return Err(Refusal::invalid("two of the files have the same name"));
    }
    let names = others.iter().map(|(name, _)| (name.clone(), Vec::new()));
    check_name(first)
        .and_then(|()| file_tree(first.into(), Vec::new(), names))
        .map_err(Refusal::invalid)?;
    Ok(files)
}

pub fn check_size(size: usize, most: ByteSize) -> Result<(), Refusal> {
    match size as u64 > most.0 {
        true => Err(Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("it is over the limit of {most}"),
        )),
        false => Ok(()),
    }
}

impl RoundView {
    /// Staff may hand in at any time, and are in no standings.
    pub fn admits(&self, person: &Person, problem: &str, now: Timestamp) -> Result<(), Refusal> {
        match person.is_staff {
            false if !self.has_opened(now) => Err(forbidden("the round has not opened yet")),
            // An extension may be in what could not be read. What proves too late then earns nothing.
            false if self.setup.fault.is_some() => Ok(()),
            false if self.lateness(self.extension(person, Some(problem)), now).share() == 0.0 => {
                Err(forbidden("the round is over, so nothing more is taken"))
            }
            _ => Ok(()),
        }
    }
}

impl Site {
    /// Gives its id once it is on disk. `received_at` is when its last byte came.
    pub async fn hand_in(
        &self,
        round: &RoundView,
        entry: &Entry,
        person: &Person,
        program: Program,
        received_at: Timestamp,
    ) -> Result<i64, Refusal> {
        round.admits(person, &entry.id, received_at)?;
        if round.records.by(&person.key).count() >= SUBMISSIONS_IN_ROUND {
            return Err(forbidden(format!(
                "the limit is {SUBMISSIONS_IN_ROUND} submissions in a round"
            )));
        }
        let (Program { language, files }, problem, person) =
            (program, entry.id.clone(), person.key.clone());
        let audience = Audience::Person(person.clone());
        let new = Submission { id: 0, problem, person, language, received_at, outcome: None };
        // Or more time for the contest would move the freeze on, and show what it has hidden.
        let freeze = round.freeze().filter(|start| {
            *start <= received_at && round.records.freeze.frozen_at != Some(*start)
        });
        let stored = self.views.change(
            Survives::PowerCut,
            &round.setup.key,
            audience,
            move |connection, key| {
                let stored = tables::add_submission(connection, key, new, &files)?;
                let Some(start) = freeze else {
                    return Ok((stored.id, Update::Submission(stored)));
                };
                tables::keep_freeze(connection, key, start)?;
                Ok((stored.id, Update::All(tables::round(connection, key)?)))
            },
        );
        Ok(stored.await?)
    }
}
