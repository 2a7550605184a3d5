//! Brightspace. Its source is closed, so this was checked against the names that teachers' public
//! scripts parse, such as OfficeCoffee/GradingFileProject and TunaLobster/Python-Dump on GitHub.

use jiff::civil::DateTime;

use super::Platform;
use super::label::{Content, Label, is_number};
use crate::receipt::{Receipt, ReceiptTime};

/// It lists the attempts and the students' comments.
pub const INDEX: &str = "index.html";

const GAP: &str = " - ";
const MONTHS: &str =
    "january february march april may june july august september october november december";

/// A folder `ID-ASSIGNMENT - NAME - DATE`, or a file with ` - FILE` after that. `NAME` may hold
/// ` - ` too, and `DATE` is in the language of whoever downloaded it.
pub fn read(name: &str, is_folder: bool) -> Option<Label<'_>> {
    let (numbers, rest) = name.split_once(GAP)?;
    let (id, _) = numbers.split_once('-').filter(|(a, b)| is_number(a) && is_number(b))?;
    rest.match_indices(GAP).find_map(|(at, _)| {
        let (student, after) = (&rest[..at], &rest[at + GAP.len()..]);
        let (date, file) = after.split_once(GAP).unwrap_or((after, ""));
        (is_date(date) && is_folder == file.is_empty()).then(|| Label {
            attempt: date,
            receipt: Receipt { time: english(date).map(ReceiptTime::Local), is_late: false },
            ..Label::new(Platform::Brightspace, student, id, Content::Upload(file))
        })
    })
}

/// In any language it has a year, a day and a time.
fn is_date(text: &str) -> bool {
    let numbers = text.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty());
    numbers.clone().count() >= 3 && numbers.into_iter().any(|it| it.len() == 4)
}

/// `Jan 5, 2026 130 PM` or `05 January 2026 1330`. The colon is gone, as no file's name may have one.
fn english(date: &str) -> Option<DateTime> {
    let date = date.to_lowercase();
    let words = date.split(|it: char| it == ',' || it.is_whitespace()).filter(|it| !it.is_empty());
    let [first, second, year, clock, half @ ..] = &Vec::from_iter(words)[..] else { return None };
    let (day, month) = if first.parse::<i8>().is_ok() { (first, second) } else { (second, first) };
    let month = Some(month.trim_end_matches('.')).filter(|it| it.len() >= 3)?;
    let (month, _) = (1..).zip(MONTHS.split(' ')).find(|(_, it)| it.starts_with(month))?;
    let clock: u16 = Some(clock).filter(|it| (3..=4).contains(&it.len()))?.parse().ok()?;
    let hour = match (clock / 100, half) {
        (hour, []) => hour,
        (hour @ 1..=12, ["am" | "a.m."]) => hour % 12,
        (hour @ 1..=12, ["pm" | "p.m."]) => hour % 12 + 12,
        _ => return None,
    };
    let year = Some(year).filter(|it| it.len() == 4)?.parse().ok()?;
    DateTime::new(year, month, day.parse().ok()?, hour as i8, (clock % 100) as i8, 0, 0).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_as_brightspace_writes_them() {
        for (name, student, file) in [
            ("101-900 - Zoë Ng - Jan 5, 2026 1000 AM", "Zoë Ng", ""),
            ("101-900 - Zoë Ng - Jan 5, 2026 1000 AM - a - b.py", "Zoë Ng", "a - b.py"),
            ("101-900 - Group 2026 - Zoë Ng - 5 janvier 2026 1000", "Group 2026 - Zoë Ng", ""),
            ("101-900 - 山田 - 2026年1月5日 1000 - x.py", "山田", "x.py"),
        ] {
            let it = read(name, file.is_empty()).expect(name);
            assert_eq!((it.student, it.id, it.content), (student, "101", Content::Upload(file)));
        }
        for name in ["1-2 - notes - final", "2026-01 - notes - Jan 5, 2026 1000 AM", "1-2 - a"] {
            assert_eq!(read(name, true), None);
        }
    }

    #[test]
    fn a_date_is_read_only_if_all_of_it_is_understood() {
        for (date, time) in [
            ("Jan 5, 2026 1000 AM", Some("2026-01-05T10:00")),
            ("Sept 7, 2026 237 PM", Some("2026-09-07T14:37")),
            ("Dec 31, 2026 1205\u{202F}AM", Some("2026-12-31T00:05")),
            ("Dec 31, 2026 1205 PM", Some("2026-12-31T12:05")),
            ("05 March 2026 0007", Some("2026-03-05T00:07")),
            ("5 janvier 2026 1000", None),
            ("5 mar 2026 1000 p. m.", None),
            ("05 01 2026 1000", None),
            ("Feb 30, 2026 1000 AM", None),
            ("Jan 5, 2026 1300 PM", None),
        ] {
            assert_eq!(english(date), time.map(|it| it.parse().unwrap()), "{date}");
        }
    }
}
