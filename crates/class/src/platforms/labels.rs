//! Reads the names that Moodle and Canvas give to files in their bulk downloads.

use crate::receipt::Receipt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Platform {
    Moodle,
    Canvas,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Label<'a> {
    pub platform: Platform,
    pub student: &'a str,
    /// Canvas numbers a student once, and Moodle anew in each assignment.
    pub id: &'a str,
    pub content: Content<'a>,
    pub receipt: Receipt,
    /// A student might have chosen the name, as with `lab_1_2_sum.py` or `sum_2026_12_25.py`.
    pub is_doubtful: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content<'a> {
    /// With the name that it was uploaded under. Moodle's folder of uploads has none.
    Upload(&'a str),
    /// Text or a link that was typed into the page.
    Typed,
}

pub fn read(name: &str, is_folder: bool) -> Option<Label<'_>> {
    moodle(name).or_else(|| canvas(name).filter(|_| !is_folder))
}

/// A file's name less any label.
pub fn upload_name(name: &str) -> &str {
    match read(name, false).map(|it| it.content) {
        Some(Content::Upload(own)) if !own.is_empty() => own,
        _ => name,
    }
}

/// `NAME_ID_assignsubmission_PLUGIN`, then `_FILE`, `_` or nothing. Only `NAME` and the name of a
/// typed text's file are translated. Students who are in no team share a name without an id.
fn moodle(name: &str) -> Option<Label<'_>> {
    let (owner, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) =
        owner.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((owner, ""));
    let content = match rest.split_once('_').unwrap_or((rest, "")) {
        ("onlinetext", _) => Content::Typed,
        (_, file) => Content::Upload(file),
    };
    let receipt = Receipt::default();
    Some(Label { platform: Platform::Moodle, student, id, content, receipt, is_doubtful: false })
}

/// `NAME_ID_FILEID_FILE` or `NAME_ID_text.html`, with `LATE_` before `ID` for late work. Under
/// anonymous grading, `anon_CODE` stands for `ID` and there is no name.
fn canvas(name: &str) -> Option<Label<'_>> {
    let platform = Platform::Canvas;
    if let Some(anonymous) = name.strip_prefix("LATE_").unwrap_or(name).strip_prefix("anon_")
        && let Some((id, rest)) = anonymous.split_once('_')
        && let Some(content) = canvas_content(rest)
    {
        let receipt = Receipt { time: None, is_late: name.starts_with("LATE_") };
        return Some(Label { platform, student: "anon", id, content, receipt, is_doubtful: false });
    }
    let readings = name.rmatch_indices('_').filter_map(|(index, _)| {
        let (owner, (id, rest)) = (&name[..index], name[index + 1..].split_once('_')?);
        let student = owner.strip_suffix("_LATE").or(owner.strip_suffix("_late")).unwrap_or(owner);
        let is_name_character =
            |it: char| !it.is_uppercase() && (it.is_alphanumeric() || it == '_' || !it.is_ascii());
        let content = canvas_content(rest)?;
        let is_doubtful = student == owner && rest.find('_').is_some_and(|digits| digits < 3);
        let is_label =
            is_number(id) && !student.is_empty() && student.chars().all(is_name_character);
        let digits = id.len() + rest.find('_').unwrap_or(0);
        let receipt = Receipt { time: None, is_late: student != owner };
        is_label.then_some((digits, Label { platform, student, id, content, receipt, is_doubtful }))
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

fn canvas_content(rest: &str) -> Option<Content<'_>> {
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

fn is_number(text: &str) -> bool {
    text.starts_with(|it| it != '0') && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::Content::*;
    use super::*;

    #[test]
    fn names_are_read_as_the_platforms_write_them() {
        for (name, student, id, content) in [
            ("Zoë Ng_71_assignsubmission_file", "Zoë Ng", "71", Upload("")),
            ("Zoë Ng_71_assignsubmission_file_", "Zoë Ng", "71", Upload("")),
            ("山田 太郎_7_assignsubmission_file_a_1_2_b.c", "山田 太郎", "7", Upload("a_1_2_b.c")),
            (
                "Teilnehmer in_9_assignsubmission_onlinetext_Texteingabe.html",
                "Teilnehmer in",
                "9",
                Typed,
            ),
            ("Default group_assignsubmission_file", "Default group", "", Upload("")),
            ("ngzoë_12_345_a_1_2_b.c", "ngzoë", "12", Upload("a_1_2_b.c")),
            ("ngzoe_LATE_12_345_Main-1.java", "ngzoe", "12", Upload("Main-1.java")),
            ("ng_zoe_late_12_345_x.c", "ng_zoe", "12", Upload("x.c")),
            ("team_1_4021_98110_x.c", "team_1", "4021", Upload("x.c")),
            ("ngzoe_4021_98110_1_x.c", "ngzoe", "4021", Upload("1_x.c")),
            ("ngzoe_12_text.html", "ngzoe", "12", Typed),
            ("LATE_anon_aB3xZ_345_x.c", "anon", "aB3xZ", Upload("x.c")),
        ] {
            let label = read(name, false).expect(name);
            assert_eq!((label.student, label.id, label.content), (student, id, content));
        }
        for name in
            ["sum.c", "ada_1_sum.c", "Ada_1_2_sum.c", "ada_01_2_sum.c", "_1_2_a.c", "a_1_2_"]
        {
            assert_eq!(read(name, false), None);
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
