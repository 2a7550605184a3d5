//! Cyrillic and Greek letters that cannot be told from Latin ones.

const CYRILLIC: [&str; 2] = ["АВЕКМНОРСТХУІЈЅаеорсухіјѕ", "ABEKMHOPCTXYIJSaeopcyxijs"];
const GREEK: [&str; 2] = ["ΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "ABEZHIKMNOPTYXo"];

fn twin(character: char) -> Option<(&'static str, char)> {
    [("Cyrillic", CYRILLIC), ("Greek", GREEK)].into_iter().find_map(|(alphabet, [own, latin])| {
        let (_, twin) = own.chars().zip(latin.chars()).find(|(it, _)| *it == character)?;
        Some((alphabet, twin))
    })
}

/// The name of such a letter.
pub fn look_alike(character: char) -> Option<String> {
    let (alphabet, twin) = twin(character)?;
    Some(format!("U+{:04X} (a {alphabet} letter that looks like {twin})", character as u32))
}

/// As it looks.
pub fn in_latin(text: &str) -> String {
    text.chars().map(|it| if it.is_ascii() { it } else { twin(it).map_or(it, |it| it.1) }).collect()
}

#[test]
fn each_letter_is_of_its_alphabet_and_has_a_twin() {
    for ([own, latin], block) in [(CYRILLIC, '\u{400}'..'\u{500}'), (GREEK, '\u{370}'..'\u{400}')] {
        assert!(own.chars().all(|it| block.contains(&it)) && latin.is_ascii());
        assert_eq!(in_latin(own), latin);
    }
}
