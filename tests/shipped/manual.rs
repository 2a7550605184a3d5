//! The form of the manual.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use walkdir::WalkDir;

use crate::support::REPOSITORY;

fn pages() -> Vec<PathBuf> {
    let files = WalkDir::new(Path::new(REPOSITORY).join("docs")).into_iter();
    let paths = files.map(|file| file.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "md")).collect()
}

fn events(page: &Path) -> Vec<Event<'static>> {
    let text = fs::read_to_string(page).unwrap();
    Parser::new_ext(&text, Options::ENABLE_TABLES).map(Event::into_static).collect()
}

/// As GitHub makes them of headings.
fn anchors(page: &Path) -> Vec<String> {
    let (mut anchors, mut text) = (Vec::new(), String::new());
    for event in events(page) {
        match event {
            Event::Start(Tag::Heading { .. }) => text.clear(),
            Event::Text(words) | Event::Code(words) => text += &words,
            Event::End(TagEnd::Heading(_)) => {
                text.retain(|it| it.is_alphanumeric() || " -_".contains(it));
                anchors.push(text.to_lowercase().replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let top = ["README.md", "CHANGELOG.md"].map(|name| Path::new(REPOSITORY).join(name));
    let (mut broken, mut count) = (Vec::new(), 0);
    for page in pages().iter().chain(&top) {
        for event in events(page) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let leads = dest_url.starts_with("https://")
                || target.exists()
                    && (anchor.is_empty() || anchors(&target).iter().any(|it| it == anchor));
            count += 1;
            broken.extend((!leads).then(|| format!("{}: {dest_url}", page.display())));
        }
    }
    assert!(count > 100 && broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_page_opens_with_an_example() {
    let lacks_one = |page: &PathBuf| {
        let mut sections = 0;
        let mut opening = events(page).into_iter().take_while(|event| {
            if let Event::Start(Tag::Heading { level: HeadingLevel::H2, .. }) = event {
                sections += 1;
            }
            sections < 2 && !matches!(event, Event::Start(Tag::Table(_)))
        });
        !opening.any(|event| matches!(event, Event::Start(Tag::CodeBlock(_))))
    };
    assert_eq!(pages().into_iter().filter(lacks_one).collect::<Vec<_>>(), [] as [PathBuf; 0]);
}
