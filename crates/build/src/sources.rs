//! Reads a program once, into what a build needs. No toolchain is involved.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use judge_files::{Blob, Digest, Key, Spool};
use judge_model::{Building, NamedPath, SourceText, decode};

use crate::catalog::Family;
use crate::crash::Listing;
use crate::declarations::{Outline, defines_main};
use crate::environment::is_executable;
use crate::includes::{INCLUDE_FOLDER, add_included, forward_headers};
use crate::languages::{EXECUTABLE, Language, Languages};
use crate::layout::{BINARY, Draft, entry_point, is_named, script_named, stem};
use crate::lexer::{dotted, tokens};
use crate::tree::{self, FileTree, SourceReader};
use crate::{
    BuildError, BuildRequest, Builder, Role, Selection, Source, added_flags, data, executable,
    graders, harness, options, overlay, packages, rules, scripted, watched,
};

/// How much of one program's text a report holds.
const MOST_TEXT: u64 = 256 << 10;

#[derive(Clone, Debug)]
pub struct Sources {
    pub(crate) draft: Draft,
    /// The author's own files, as they were read.
    pub(crate) own: FileTree,
    /// Every file and folder that was read for it.
    pub paths_read: Vec<PathBuf>,
    /// Where a new file would change it.
    pub paths_missed: Vec<PathBuf>,
    /// It plainly keeps to its language's own library.
    pub(crate) is_standard: bool,
    pub(crate) is_jurys: bool,
    /// By a harness of judge's own.
    pub(crate) is_called: bool,
    digest: Digest,
}

impl Sources {
    pub fn language(&self) -> &str {
        &self.draft.language.name
    }

    /// The author's own text files, the sources first, up to a bound.
    pub fn texts(&self) -> Vec<SourceText> {
        let mut files: Vec<_> = self.own.iter().collect();
        files.sort_by_key(|(name, _)| (!self.draft.language.is_source(name), !tree::is_code(name)));
        let mut room = MOST_TEXT;
        let mut texts = Vec::new();
        for (name, blob) in files {
            let bytes = blob.head(room).unwrap_or_default();
            if room > 0 && !tree::is_binary(&bytes) {
                let cut = if blob.stored_len() > room { "\n[the rest is left out]\n" } else { "" };
                room -= bytes.len() as u64;
                let renamed = self.draft.renamed.iter().find(|(_, own)| own == name);
                let built_as = renamed.map(|(given, _)| given.to_string_lossy().into());
                let lines_before = self.draft.lines_before(name).unwrap_or_default();
                let name = name.to_string_lossy().into();
                texts.push(SourceText { name, built_as, lines_before, text: decode(&bytes) + cut });
            }
        }
        texts
    }

    /// The names of the files that a grader or an overlay added, or of the text around the author's.
    pub fn jury_files(&self) -> Vec<String> {
        let around = self.draft.lines_before.map(|_| "prepend and append".into());
        self.draft
            .jury_files
            .iter()
            .map(|name| name.to_string_lossy().into())
            .chain(around)
            .collect()
    }

    /// Of contents and relative names, so the same on every machine.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// Whether `other` is another solution that is built with the same grader.
    pub fn is_peer_of(&self, other: &Self) -> bool {
        self.draft.language.is_of_one_family_with(&other.draft.language)
            && self.digest != other.digest
    }

    /// Of a local or jury program that lies at `path`: its sources and headers.
    pub fn source_files(&self, path: &Path) -> Vec<PathBuf> {
        // Those of a language that we cannot scan.
        let in_folder = self.draft.units.iter().map(|name| path.join(name));
        in_folder.filter(|it| it.is_file()).chain(self.draft.origins.values().cloned()).collect()
    }

    /// A program that building or running them takes, and that is not installed.
    pub fn missing_program(&self, builder: &Builder) -> Option<PathBuf> {
        let tools = self.draft.language.tools().map(PathBuf::from);
        let interpreter = self.interpreter().map(|(program, _)| program);
        tools.chain(interpreter).find(|program| !builder.is_installed(program))
    }

    /// Of a ready script: what its `#!` line names, and the arguments.
    pub(crate) fn interpreter(&self) -> Option<(PathBuf, Vec<String>)> {
        let is_ready = self.draft.language.name == EXECUTABLE;
        self.draft
            .files
            .get(&self.draft.entry)
            .filter(|_| is_ready)
            .and_then(executable::interpreter)
    }

    /// With its files where no edit can reach them, which matters for a large executable.
    pub fn copied_to(mut self, spool: &Spool) -> io::Result<Self> {
        for blob in self.draft.files.values_mut() {
            *blob = spool.keep(blob.clone())?;
        }
        Ok(self)
    }

    pub(crate) fn listing(&self) -> Listing {
        let Draft { origins, files, .. } = &self.draft;
        let listed = |(name, path): (&PathBuf, &PathBuf)| {
            Some((name.clone(), (path.clone(), files.get(name)?.clone())))
        };
        origins.iter().filter_map(listed).collect()
    }

    /// `None` for a JVM source without a main.
    pub(crate) fn main_class(&self) -> Option<String> {
        let Draft { entry, language, .. } = &self.draft;
        match language.family {
            Some(family @ (Family::Java | Family::Kotlin)) if !self.draft.is_unit_tested => {
                Outline::of(&self.draft.text(entry), family).main_class(&stem(entry), family)
            }
            Some(family @ Family::Haskell) if language.stock_compile => {
                Some(match &tokens(&self.draft.text(entry), family)[..] {
                    ["module", name @ ..] => dotted(name).0.join("."),
                    _ => "Main".into(),
                })
            }
            _ => Some(stem(entry)),
        }
    }

    /// One of our own small programs.
    pub(crate) fn of_text(language: &Arc<Language>, text: &str) -> Result<Self, BuildError> {
        let name = Path::new("Main")
            .with_extension(language.source_extensions().next().unwrap_or_default());
        let files = FileTree::from([(name.clone(), text.as_bytes().to_vec().into())]);
        Self::seal(Draft::new(language.clone(), files, name), FileTree::new())
    }

    pub(crate) fn seal(draft: Draft, own: FileTree) -> Result<Self, BuildError> {
        let names = || draft.files.keys();
        if let Some((name, _)) =
            names().zip(names().skip(1)).find(|(it, next)| next.starts_with(it))
        {
            let message = format!("{} would be both a file and a folder", name.display());
            return Err(BuildError::hinted(message, "give the folder another name"));
        }
        let mut key = Key::new("sources").with_path(&draft.entry);
        for (name, blob) in &draft.files {
            let contents = Digest::of(blob).map_err(|error| {
                BuildError::Host(format!("{} cannot be read: {error}", name.display()))
            })?;
            key = key.with_path(name).with(contents);
        }
        if !draft.compiler_options.is_empty() {
            key = key.with_debug(&draft.compiler_options);
        }
        let (paths_read, paths_missed) = Default::default();
        let is_standard =
            draft.compiler_options.is_empty() && watched::keeps_to_standard_library(&draft);
        Ok(Self {
            draft,
            own,
            paths_read,
            paths_missed,
            is_standard,
            is_jurys: false,
            is_called: false,
            digest: key.finish(),
        })
    }
}

pub fn gather(request: &BuildRequest, languages: &Languages) -> Result<Sources, BuildError> {
    let place = match request.source {
        // Without a final slash, which would have a link followed.
        Source::Path(place) => {
            NamedPath { path: place.path.components().collect(), ..place.clone() }
        }
        Source::Selection(Selection { files, entry }) => {
            NamedPath { path: files.get(entry).cloned().unwrap_or_default(), name: entry.clone() }
        }
        Source::Files(files) => {
            if let Some(name) = files.keys().find(|name| !is_plain(name)) {
                let message = format!("`{}` cannot be the name of a source", name.display());
                return Err(BuildError::rejected(message));
            }
            files.keys().next().filter(|_| files.len() == 1).map(Into::into).unwrap_or_default()
        }
    };
    let (path, building) = (&place.path, &request.rules.building);
    let stated = building.languages.get(path).filter(|_| matches!(request.source, Source::Path(_)));
    let stated = request.language.or(stated.map(String::as_str));
    let stated = stated.filter(|_| !building.scripted.contains(path));
    let stated = stated.map(|name| languages.named(name)).transpose()?;
    let mut reader = SourceReader::new(&place);
    let is_jurys = matches!(request.role, Role::Jury | Role::Tool);
    if is_jurys && building.confinement.programs.contains(path) {
        reader.confine(building, languages.environment.home.as_deref());
    }
    let sources = Gathering { request, building, languages, path, stated }.read(&mut reader)?;
    let is_called = request.harness().is_some();
    Ok(Sources {
        is_jurys,
        is_called,
        paths_read: reader.paths,
        paths_missed: reader.missed,
        ..sources
    })
}

struct Gathering<'a> {
    request: &'a BuildRequest<'a>,
    building: &'a Building,
    languages: &'a Languages,
    path: &'a Path,
    /// The language that the request or the problem names.
    stated: Option<&'a Arc<Language>>,
}

impl Gathering<'_> {
    /// `None` for a folder.
    fn only_file(&self, reader: &mut SourceReader) -> Result<Option<Blob>, BuildError> {
        let path = self.path;
        if let Source::Files(files) = self.request.source {
            return Ok(files.get(path).cloned());
        }
        let found = path.symlink_metadata().map_err(|error| reader.unreadable(path, error))?;
        if self.request.role == Role::Submission && found.is_symlink() {
            return Err(tree::link_out(path.file_name().unwrap_or_default().as_ref()));
        }
        (!path.is_dir()).then(|| reader.open(path)).transpose()
    }

    fn read(&self, reader: &mut SourceReader) -> Result<Sources, BuildError> {
        let Self { request, building, languages, path, stated } = *self;
        let (mut draft, folder) = if let Source::Selection(selection) = request.source {
            (self.selected(selection, reader)?, path)
        } else if let (Source::Files(given), Some(entry), Some(language)) =
            (request.source, &building.sent_entry, stated)
        {
            (options::as_sent(language, taken(given, reader)?, given, entry), path)
        } else if let Some(blob) = self.only_file(reader)? {
            let name = PathBuf::from(path.file_name().unwrap_or_default());
            // An executable shell script says by itself which shell it is for.
            let is_ready = || is_executable(path) && executable::is_program(&blob);
            let by_extension =
                languages.of_file(&name).filter(|it| !(it.is_auxiliary && is_ready()));
            let Some(language) = stated.or(by_extension).filter(|it| it.name != EXECUTABLE) else {
                return self.ready(name, reader.executable(path, blob)?, reader);
            };
            let files = FileTree::from([(name.clone(), reader.take(path, blob)?)]);
            let draft = Draft::new(with_family_of(language, by_extension), files, name);
            (draft, path.parent().unwrap_or(path))
        } else {
            let mut files = match request.source {
                Source::Path(_) | Source::Selection(_) => reader.folder(path, request.role)?,
                Source::Files(files) => taken(files, reader)?,
            };
            if building.scripted.contains(path) {
                if let (Source::Files(given), true) = (request.source, building.keeps_files) {
                    files.clone_from(given);
                }
                rules::fill_constants(&mut files, &building.constants)?;
                return Sources::seal(scripted::draft(files.clone(), languages)?, files);
            }
            let mut draft = self.folder_draft(files)?;
            if matches!(request.source, Source::Files(_)) {
                let data = draft
                    .files
                    .keys()
                    .filter(|name| **name != draft.entry && !draft.language.is_source(name));
                draft.named_data = data.cloned().collect();
            }
            (draft, path)
        };
        if request.role != Role::Tool {
            if stated.is_none() && building.prefers_pypy {
                rules::choose_python(&mut draft, languages)?;
            }
            rules::admit(&draft, building)?;
            draft.compiler_options.clone_from(&building.compiler_options);
        }
        let mut own = draft.files.clone();
        if request.role != Role::Submission && matches!(request.source, Source::Path(_)) {
            let of_problem =
                building.include_folders.iter().filter(|_| request.role != Role::Local);
            let include_folders = of_problem.map(|it| &it.path).chain(&building.library_folders);
            let folders =
                (&Vec::from_iter(include_folders)[..], &building.local.module_folders[..]);
            add_included(&mut draft, folder, folders, reader)?;
            own = draft.files.clone();
            own.retain(|name, _| !name.starts_with(INCLUDE_FOLDER) && !name.ends_with("testlib.h"));
            if request.role == Role::Tool {
                data::add_all_named(
                    &mut draft,
                    folder,
                    "".as_ref(),
                    building.task_data.get(path),
                    reader,
                )?;
            }
            if rules::takes_constants(path, &building.constants) {
                rules::fill_constants(&mut draft.files, &building.constants)?;
            }
        }
        if matches!(request.source, Source::Selection(_)) {
            forward_headers(&mut draft);
        }
        if request.role != Role::Tool {
            rules::surround(&mut draft, building);
            if building.defines_eval {
                rules::define_eval(&mut draft);
            }
        }
        if request.role == Role::Local {
            added_flags::add_local(&mut draft, &building.local);
        }
        let is_driven = request.has_overlay() && overlay::apply(&mut draft, request.rules)?;
        if !draft.starts_in_its_folder() {
            draft.clean_entry_name();
        }
        draft.arrange_java();
        if let Some(harness) = request.harness() {
            harness::join(&mut draft, harness, request.rules)?;
        } else if request.has_grader() {
            let grader = graders::read(request.rules, &draft.language, languages)?;
            graders::join(&mut draft, grader)?;
            packages::align(&mut draft);
            draft.arrange_java();
        } else if !is_driven {
            draft.drop_other_programs();
        }
        draft.replace_literals();
        draft.drop_reached_units();
        Sources::seal(draft, own)
    }

    fn selected(
        &self,
        Selection { files, entry }: &Selection,
        reader: &mut SourceReader,
    ) -> Result<Draft, BuildError> {
        let by_extension = self.languages.of_file(entry);
        let Some(language) = self.stated.or(by_extension).filter(|_| files.contains_key(entry))
        else {
            return Err(BuildError::rejected(format!(
                "{} is no source in a known language",
                entry.display()
            )));
        };
        let files = files.iter().map(|(name, path)| Ok((name.clone(), reader.file(path)?)));
        let files = files.collect::<Result<_, BuildError>>()?;
        let mut draft = Draft::new(with_family_of(language, by_extension), files, entry.clone());
        draft.drop_unimported_scripts();
        Ok(draft)
    }

    fn folder_draft(&self, files: FileTree) -> Result<Draft, BuildError> {
        let Self { request, building, languages, path, stated } = *self;
        let language_of = |name: &Path| match stated {
            Some(language) if language.source_extensions().next().is_some() => {
                language.is_source(name).then(|| language.clone())
            }
            Some(language) => Some(with_family_of(language, Some(languages.of_file(name)?))),
            None => languages.of_file(name).cloned(),
        };
        if let (Source::Files(_), Some(language)) = (request.source, stated) {
            let entry = self.entry_of_listed(&files, language)?;
            if files.contains_key(&entry) {
                return Ok(Draft::new(language.clone(), files, entry));
            }
        }
        let mut sources: Vec<_> =
            files.keys().filter_map(|name| Some((name, language_of(name)?.family))).collect();
        if let Some(stated) = building.entry_points.get(path) {
            sources.retain(|(name, _)| rules::is_entry_point(name, stated));
            if sources.is_empty() {
                let message = format!("its entry point `{stated}` is not a source");
                return Err(BuildError::Unusable(message));
            }
        }
        if let Some(harness) = request.harness() {
            harness::narrow_entries(&mut sources, &files, harness);
        }
        let is_grader = |name: &Path| {
            building.graders.values().flatten().any(|it| it.path.file_name() == name.file_name())
        };
        if request.has_grader() && sources.iter().any(|(name, _)| !is_grader(name)) {
            sources.retain(|(name, _)| !is_grader(name));
        }
        let is_auxiliary = |name: &Path| language_of(name).is_some_and(|it| it.is_auxiliary);
        if !sources.iter().all(|(name, _)| is_auxiliary(name)) {
            sources.retain(|(name, _)| !is_auxiliary(name));
        }
        let is_linked = |language: Arc<Language>| {
            (request.has_grader() && !graders::imports_submission(&language))
                || (request.has_overlay() && overlay::folder_for(&language, building).is_some())
        };
        let wanted = if request.has_grader() { graders::SOLUTION } else { "main" };
        if matches!(request.role, Role::Submission | Role::Local)
            && let Some(script) = script_named(&files, &sources, &request.rules.id)
        {
            sources.retain(|(name, _)| *name == script || is_named(name, wanted));
        }
        let by_problem =
            |error| entry_point(&files, &sources, &request.rules.id).map_err(|_| error);
        // Sources that are linked with a grader need no entry point.
        let entry = entry_point(&files, &sources, wanted).or_else(by_problem).or_else(|error| {
            let mut names = sources.iter().map(|(name, _)| *name);
            names.find(|name| language_of(name).is_some_and(is_linked)).ok_or(error)
        })?;
        let (entry, language) = (entry.clone(), language_of(entry).expect("it is a source"));
        Ok(Draft::new(language, files, entry))
    }

    /// The solution, unless it is a library for one of the other sources.
    fn entry_of_listed(
        &self,
        files: &FileTree,
        language: &Language,
    ) -> Result<PathBuf, BuildError> {
        let solution = self.languages.file_name_for(&language.name)?;
        let is_called = self.request.harness().is_some() || self.request.has_grader();
        let is_script = language.family.is_none_or(Family::is_script);
        let has_main = |name: &&PathBuf| {
            language.is_source(name)
                && files.get(*name).is_some_and(|it| defines_main(it, language.family))
        };
        let mut names =
            [&solution].into_iter().chain(files.keys()).filter(|_| !is_called && !is_script);
        Ok(names.find(has_main).unwrap_or(&solution).clone())
    }

    fn ready(
        &self,
        name: PathBuf,
        blob: Blob,
        reader: &mut SourceReader,
    ) -> Result<Sources, BuildError> {
        let Self { request, building, languages, path, .. } = *self;
        if !executable::is_program(&blob) {
            let name = name.display();
            return Err(BuildError::hinted(
                format!("{name} is neither an executable nor a source with a known extension"),
                "name its language with --language",
            ));
        }
        if request.harness().is_some() {
            return Err(BuildError::rejected(
                "this problem calls the solution's code, so it needs the source",
            ));
        }
        let is_added_to = request.has_overlay()
            || (request.role != Role::Tool && !building.surroundings.is_empty());
        if request.has_grader() || (is_added_to && request.role != Role::Jury) {
            return Err(BuildError::rejected(
                "this problem builds each submission with a grader, so it needs the source",
            ));
        }
        let files = FileTree::from([(BINARY.into(), blob.clone())]);
        let mut draft = Draft::new(languages.named(EXECUTABLE)?.clone(), files, BINARY.into());
        if request.role == Role::Tool && matches!(request.source, Source::Path(_)) {
            let (folder, task) = (path.parent().unwrap_or(path), building.task_data.get(path));
            data::add_all_named(&mut draft, folder, &name, task, reader)?;
        }
        if request.role == Role::Submission {
            rules::admit(&draft, building)?;
        } else if rules::takes_constants(path, &building.constants) {
            rules::fill_constants(&mut draft.files, &building.constants)?;
        }
        Sources::seal(draft, FileTree::from([(name, blob)]))
    }
}

fn taken(files: &FileTree, reader: &mut SourceReader) -> Result<FileTree, BuildError> {
    files.iter().map(|(name, blob)| Ok((name.clone(), reader.take(name, blob.clone())?))).collect()
}

/// Relative, and not hidden: the build's own files have such names.
fn is_plain(name: &Path) -> bool {
    let is_visible = |part| matches!(part, Component::Normal(part) if !part.as_encoded_bytes().starts_with(b"."));
    name.file_name().is_some() && name.components().all(is_visible)
}

/// A user's language that names no extension is of the family of the files that it is used on.
fn with_family_of(language: &Arc<Language>, other: Option<&Arc<Language>>) -> Arc<Language> {
    match other {
        Some(other) if language.source_extensions().next().is_none() => Arc::new(Language {
            family: other.family,
            traits: other.traits.clone(),
            extensions: other.extensions.clone(),
            ..Language::clone(language)
        }),
        _ => language.clone(),
    }
}
