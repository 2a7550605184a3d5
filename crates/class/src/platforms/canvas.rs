//! Canvas. Checked against its `lib/content_zipper.rb`.

use super::Platform;
use super::label::{Content, Label, Mark, is_number};
use crate::receipt::Receipt;

/// `NAME_ID_FILEID_FILE` or `NAME_ID_text.html`, with `LATE_` before `ID` for late work. Under
/// anonymous grading, `anon_CODE` stands for `ID` and there is no name.
pub fn read(name: &str) -> Option<Label<'_>> {
    let platform = Platform::Canvas;
    if let Some(anonymous) = name.strip_prefix("LATE_").unwrap_or(name).strip_prefix("anon_")
        && let Some((id, rest)) = anonymous.split_once('_')
        && let Some(content) = content_of(rest)
    {
        let receipt = Receipt { time: None, is_late: name.starts_with("LATE_") };
        return Some(Label {
            receipt,
            mark: Mark::Likely,
            ..Label::new(platform, "anon", id, content)
        });
    }
    let readings = name.rmatch_indices('_').filter_map(|(index, _)| {
        let (owner, (id, rest)) = (&name[..index], name[index + 1..].split_once('_')?);
        let student = owner.strip_suffix("_LATE").or(owner.strip_suffix("_late")).unwrap_or(owner);
        let is_name_character =
            |it: char| !it.is_uppercase() && (it.is_alphanumeric() || it == '_' || !it.is_ascii());
        let content = content_of(rest)?;
        let is_doubtful = student == owner && rest.find('_').is_some_and(|digits| digits < 3);
        let is_label =
            is_number(id) && !student.is_empty() && student.chars().all(is_name_character);
        let digits = id.len() + rest.find('_').unwrap_or(0);
        let receipt = Receipt { time: None, is_late: student != owner };
        let mark = if is_doubtful { Mark::Doubtful } else { Mark::Likely };
        is_label.then_some((
            digits,
            Label { receipt, mark, ..Label::new(platform, student, id, content) },
        ))
    });
    // A group's name may end in a number, and a file's may start with one. Canvas's own are the longer.
    let readings = Vec::from_iter(readings);
    let first = readings.last()?.1.student;
    let is_in_same_run = |it: &Label| {
        it.student
            .strip_prefix(first)
            .is_some_and(|rest| rest.bytes().all(|it| it == b'_' || it.is_ascii_digit()))
    };
    readings
        .into_iter()
        .filter(|(_, it)| is_in_same_run(it))
        .max_by_key(|(digits, _)| *digits)
        .map(|(_, label)| label)
}

fn content_of(rest: &str) -> Option<Content<'_>> {
    match rest.split_once('_') {
        Some((number, file)) if is_number(number) && !file.is_empty() => {
            Some(Content::Upload(file))
        }
        _ => ["text.html", "link.html"].contains(&rest).then_some(Content::Typed),
    }
}

/// Canvas adds `-1`, `-2` and at last a UUID to the name of a file that is uploaded again.
pub fn before_resubmission(file: &str) -> Option<String> {
    const UUID: &str = "-00000000-0000-0000-0000-000000000000";
    let (stem, extension) = file.rsplit_once('.')?;
    let uuid = stem.len().checked_sub(UUID.len()).and_then(|start| stem.split_at_checked(start));
    let uuid = uuid.filter(|(_, end)| end.replace(|it: char| it.is_ascii_hexdigit(), "0") == UUID);
    let (first, _) = uuid.or_else(|| stem.rsplit_once('-').filter(|(_, end)| is_number(end)))?;
    (!first.is_empty()).then(|| format!("{first}.{extension}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_as_canvas_writes_them() {
        use Content::*;
        for (name, student, id, content, is_late) in [
            ("ngzoë_12_345_a_1_2_b.c", "ngzoë", "12", Upload("a_1_2_b.c"), false),
            ("ngzoe_LATE_12_345_Main-1.java", "ngzoe", "12", Upload("Main-1.java"), true),
            ("ng_zoe_late_12_345_x.c", "ng_zoe", "12", Upload("x.c"), true),
            ("team_1_4021_98110_x.c", "team_1", "4021", Upload("x.c"), false),
            ("team_3_LATE_4021_98110_x.c", "team_3", "4021", Upload("x.c"), true),
            ("ngzoe_4021_98110_1_x.c", "ngzoe", "4021", Upload("1_x.c"), false),
            ("ngzoe_12_text.html", "ngzoe", "12", Typed, false),
            ("LATE_anon_aB3xZ_345_x.c", "anon", "aB3xZ", Upload("x.c"), true),
        ] {
            let it = read(name).expect(name);
            assert_eq!(
                (it.student, it.id, it.content, it.receipt.is_late),
                (student, id, content, is_late)
            );
        }
        for name in
            ["sum.c", "ada_1_sum.c", "Ada_1_2_sum.c", "ada_01_2_sum.c", "_1_2_a.c", "a_1_2_"]
        {
            assert_eq!(read(name), None);
        }
    }

    #[test]
    fn a_resubmission_has_a_number_or_a_uuid() {
        for name in ["a-b-1.c", "a-b-12.c", "a-b-3f2504e0-4f89-41d3-9a0c-0305e82c3301.c"] {
            assert_eq!(before_resubmission(name).as_deref(), Some("a-b.c"));
        }
        for name in ["a-b.c", "a1.c", "-1.c", "a-01.c", "a-1"] {
            assert_eq!(before_resubmission(name), None);
        }
    }
}
