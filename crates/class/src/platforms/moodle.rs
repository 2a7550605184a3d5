//! Moodle. Checked against its `mod/assign/classes/downloader.php`.

use super::Platform;
use super::label::{Content, Label, is_number};

/// `NAME_ID_assignsubmission_PLUGIN`, then `_FILE`, `_` or nothing. Only `NAME` and the name of a
/// typed text's file are translated. Students who are in no team share a name without an id.
pub fn read(name: &str) -> Option<Label<'_>> {
    let (owner, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) =
        owner.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((owner, ""));
    let content = match rest.split_once('_').unwrap_or((rest, "")) {
        ("onlinetext", _) => Content::Typed,
        (_, file) => Content::Upload(file),
    };
    Some(Label::new(Platform::Moodle, student, id, content))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_as_moodle_writes_them() {
        use Content::*;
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
        ] {
            let label = read(name).expect(name);
            assert_eq!((label.student, label.id, label.content), (student, id, content));
        }
    }
}
