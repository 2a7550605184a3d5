//! A table as spreadsheets save it, which can be given back with only some cells changed.

use std::ops::Range;
use std::path::{Path, PathBuf};

use csv_core::{ReadFieldResult, ReaderBuilder};
use judge_files::Blob;
use judge_model::{ByteSize, Diagnostic};

use crate::Result;

const LARGEST: ByteSize = ByteSize::mib(32);
/// How far down the header may be, below a title and notes.
const MOST_TITLE_ROWS: usize = 20;

#[derive(Debug)]
pub struct Sheet {
    pub path: PathBuf,
    /// With its byte order mark and its line ends.
    text: String,
    encoding: Encoding,
    pub delimiter: u8,
    pub header: Row,
    /// Those below the header that are not empty.
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug)]
enum Encoding {
    Utf8,
    Utf16 { is_big_endian: bool },
}

#[derive(Debug, Default)]
pub struct Row {
    pub line: u64,
    cells: Vec<Cell>,
}

#[derive(Debug)]
struct Cell {
    /// Without the spaces around it.
    text: String,
    /// With its quotes.
    span: Range<usize>,
}

impl Row {
    /// Empty past the row's end.
    pub fn get(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|at| self.cells.get(at)).map_or("", |cell| &cell.text)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.text.as_str())
    }

    /// In a header, the column with the first of these titles that is there. They are given as [`title`] leaves them.
    pub fn column(&self, titles: &[&str]) -> Option<usize> {
        titles.iter().find_map(|wanted| self.texts().position(|it| title(it) == *wanted))
    }
}

/// Only its letters and digits, in lower case.
pub fn title(text: &str) -> String {
    text.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Sheet {
    /// `wanted` says in words what `is_header` looks for.
    pub fn read(path: &Path, wanted: &str, is_header: impl Fn(&Row) -> bool) -> Result<Self> {
        let unreadable = |error| Diagnostic::unreadable(path, error);
        let blob = Blob::open(path).map_err(unreadable)?;
        if blob.stored_len() > LARGEST.0 {
            let message = format!("is larger than the limit of {LARGEST}");
            return Err(Diagnostic::error(message).in_file(path));
        }
        Self::parse(path, blob.to_vec().map_err(unreadable)?, wanted, is_header)
    }

    /// Also of one that has mistakes, or is in an older encoding.
    pub fn has_header(path: &Path, is_header: impl Fn(&Row) -> bool) -> bool {
        let head = Blob::open(path).and_then(|blob| blob.into_text().head(Blob::SMALL));
        header(&String::from_utf8_lossy(&head.unwrap_or_default()), is_header).is_some()
    }

    pub fn parse(
        path: &Path,
        bytes: Vec<u8>,
        wanted: &str,
        is_header: impl Fn(&Row) -> bool,
    ) -> Result<Self> {
        let (text, encoding) = decoded(bytes).map_err(|error| error.in_file(path))?;
        let Some((at, delimiter)) = header(&text, is_header) else {
            let error = Diagnostic::error(format!("has no header row with {wanted}")).in_file(path);
            let first = (1..).zip(text.lines()).find(|(_, line)| !title(line).is_empty());
            return Err(match first {
                Some((number, line)) => error.at_line(number).quoting(start(line)),
                None => error,
            });
        };
        let mut rows = Vec::from_iter(rows(&text, delimiter).skip(at));
        let header = rows.remove(0);
        let sheet = Self { path: path.to_owned(), text, encoding, delimiter, header, rows };
        sheet.rows.iter().try_for_each(|row| sheet.check(row))?;
        Ok(sheet)
    }

    /// Either mistake would move or swallow other cells.
    fn check(&self, row: &Row) -> Result<()> {
        let mut written = row.cells.iter().map(|cell| &self.text[cell.span.clone()]);
        if written.any(|it| it.starts_with('"') && it.matches('"').count() % 2 == 1) {
            return Err(self.error(row, "a cell starts with a quote that is not closed"));
        }
        if row.texts().skip(self.header.cells.len()).any(|it| !it.is_empty()) {
            let message = format!(
                "this row has more cells than the header; put quotes around a cell that holds {:?}",
                char::from(self.delimiter)
            );
            return Err(self.error(row, message));
        }
        Ok(())
    }

    /// Like [`Row::column`], but two columns of one title are an error.
    pub fn column(&self, titles: &[&str]) -> Result<Option<usize>> {
        let Some(at) = self.header.column(titles) else { return Ok(None) };
        let own = self.header.get(at);
        match self.header.texts().filter(|it| title(it) == title(own)).count() {
            1 => Ok(Some(at)),
            _ => Err(self.error(&self.header, format!("two columns are called `{own}`"))),
        }
    }

    pub fn error(&self, row: &Row, message: impl ToString) -> Diagnostic {
        let from = row.cells.first().map_or(0, |cell| cell.span.start);
        let quote = start(self.text[from..].split(['\r', '\n']).next().unwrap_or_default());
        Diagnostic::error(message).in_file(&self.path).at_line(row.line).quoting(quote)
    }

    /// The file's bytes, but for one column of some rows, which come in order. The new cells hold no quote.
    pub fn with_cells(&self, column: usize, cells: &[(&Row, String)]) -> Vec<u8> {
        let delimiter = char::from(self.delimiter);
        let (mut text, mut copied) = (String::new(), 0);
        for (row, new) in cells {
            let last = row.cells.len() - 1;
            let Range { start, end } = row.cells[column.min(last)].span;
            text += &self.text[copied..if column > last { end } else { start }];
            text.extend((last..column).map(|_| delimiter));
            let was_quoted = column <= last && self.text[start..end].starts_with('"');
            let quote = if was_quoted || new.contains(delimiter) { "\"" } else { "" };
            text.extend([quote, new, quote]);
            copied = end;
        }
        text += &self.text[copied..];
        match self.encoding {
            Encoding::Utf8 => text.into_bytes(),
            Encoding::Utf16 { is_big_endian } => {
                let bytes = if is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                text.encode_utf16().flat_map(bytes).collect()
            }
        }
    }
}

/// Its place among the rows, and the delimiter.
fn header(text: &str, is_header: impl Fn(&Row) -> bool) -> Option<(usize, u8)> {
    let with = |delimiter: &u8| {
        let at = rows(text, *delimiter).take(MOST_TITLE_ROWS).position(|it| is_header(&it))?;
        Some((at, *delimiter))
    };
    b",;\t".iter().filter_map(with).min()
}

fn start(line: &str) -> String {
    line.trim_start_matches('\u{FEFF}').chars().take(200).collect()
}

fn decoded(bytes: Vec<u8>) -> Result<(String, Encoding)> {
    const SAVE: &str = "save it as CSV in UTF-8";
    match &bytes[..] {
        [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => {
            Err(Diagnostic::error(format!("is a workbook, such as .xlsx, .xls or .ods; {SAVE}")))
        }
        [first @ 0xFF, 0xFE, ..] | [first @ 0xFE, 0xFF, ..] => {
            let (is_big_endian, (pairs, rest)) = (*first == 0xFE, bytes.as_chunks());
            let unit = if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
            let text = String::from_utf16(&Vec::from_iter(pairs.iter().copied().map(unit)));
            let text = text.ok().filter(|text| rest.is_empty() && !text.contains('\0'));
            let damaged =
                || Diagnostic::error(format!("starts as UTF-16 does, but is not; {SAVE}"));
            Ok((text.ok_or_else(damaged)?, Encoding::Utf16 { is_big_endian }))
        }
        all if all.contains(&0) => Err(Diagnostic::error(format!(
            "is not text, or is UTF-16 without a byte order mark; {SAVE}"
        ))),
        _ => String::from_utf8(bytes).map(|text| (text, Encoding::Utf8)).map_err(|error| {
            let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let message =
                format!("is not UTF-8, but in an older encoding such as Windows-1252; {SAVE}");
            Diagnostic::error(message).at_line(1 + line_ends(before, 0..before.len()))
        }),
    }
}

/// LF, CRLF or CR.
fn line_ends(text: &[u8], within: Range<usize>) -> u64 {
    let ends =
        |at: &usize| text[*at] == b'\n' || (text[*at] == b'\r' && text.get(at + 1) != Some(&b'\n'));
    within.filter(ends).count() as u64
}

/// Field by field, since only that tells where each one lies.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let bytes = text.as_bytes();
    let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
    let mut at = text.len() - text.trim_start_matches('\u{FEFF}').len();
    let (mut line, mut counted, mut buffer) = (1, 0, vec![0; text.len() + 1]);
    let next = move || {
        let mut row = Row::default();
        loop {
            // After a space, a quote would be taken for text.
            let skipped: &[u8] = if row.cells.is_empty() { b" \r\n" } else { b" " };
            at += bytes[at..].iter().take_while(|it| skipped.contains(it)).count();
            let (start, mut len) = (at, 0);
            let (is_last, end) = loop {
                let (result, read, written) = reader.read_field(&bytes[at..], &mut buffer[len..]);
                (at, len) = (at + read, len + written);
                match result {
                    ReadFieldResult::Field { record_end } => break (record_end, at - read.min(1)),
                    ReadFieldResult::End => return None,
                    ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                }
            };
            let cell = String::from_utf8_lossy(&buffer[..len]);
            let cell =
                cell.trim_matches(|it: char| it.is_whitespace() || "\u{200B}\u{FEFF}".contains(it));
            row.cells.push(Cell { text: cell.replace("\r\n", "\n"), span: start..end });
            if is_last {
                let first = row.cells[0].span.start;
                line += line_ends(bytes, counted..first);
                counted = first;
                return Some(Row { line, ..row });
            }
        }
    };
    std::iter::from_fn(next).filter(|row| row.texts().any(|it| !it.is_empty()))
}

/// With a decimal point or a decimal comma. The other of the two may stand between thousands.
pub fn number(cell: &str) -> Option<f64> {
    let (whole, fraction) = cell.rsplit_once(['.', ',']).unwrap_or((cell, ""));
    let other = if cell[whole.len()..].starts_with(',') { '.' } else { ',' };
    let is_grouped = whole.split(other).skip(1).all(|group| group.len() == 3);
    let plain = format!("{}.{fraction}", whole.replace(other, ""));
    let is_plain = plain.bytes().all(|it| it.is_ascii_digit() || b".+-Ee".contains(&it));
    plain.parse().ok().filter(|it: &f64| is_grouped && is_plain && it.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sheet(bytes: impl Into<Vec<u8>>) -> Result<Sheet> {
        let is_header = |row: &Row| row.column(&["id"]).and(row.column(&["name"])).is_some();
        Sheet::parse(Path::new("a.csv"), bytes.into(), "`id` and `name`", is_header)
    }

    fn utf16(text: &str) -> Vec<u8> {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_cells() {
        for (saved, line) in [
            (Vec::from("id,name\n7,\"Ng, Zoë\""), 2),
            ("\u{FEFF}ID;Name;\r\n7;Ng, Zoë;\r\n;;\r\n".into(), 2),
            ("Class list, spring\n\n id , name \n,\n 7 , \"Ng, Zoë\" \n\n".into(), 5),
            ("sep=;\rid;name\r7;\"Ng, Zoë\"\r".into(), 3),
            (utf16("\u{FEFF}id\tname\r\n7\tNg, Zoë\r\n"), 2),
        ] {
            let Sheet { rows, .. } = sheet(saved).unwrap();
            let read = Vec::from_iter(rows.iter().map(|it| (it.line, it.get(0), it.get(1))));
            assert_eq!(read, [(line, "7", "Ng, Zoë")]);
        }
    }

    #[test]
    fn what_cannot_be_read_is_named_with_its_line() {
        for (saved, line, cause) in [
            (&b"id,name\n1,Ann\n2,Zo\xEB\n"[..], Some(3), "older encoding"),
            (b"PK\x03\x04\0", None, "workbook"),
            (b"i\0d\0", None, "byte order mark"),
            (b"\nnumber,name\n", Some(2), "no header row"),
            (b"id,name\n1,\"Ann\n2,Bo\n", Some(2), "not closed"),
            (b"id,name\n1,Ng, Zoe\n", Some(2), "more cells"),
        ] {
            let error = sheet(saved).unwrap_err();
            assert!(error.line == line && error.message.contains(cause), "{error}");
        }
    }

    #[test]
    fn only_the_changed_cells_differ() {
        let before = "\u{FEFF}Title\r\nid,name,x\r\n\"1\",A,\"\"\r\n\r\n2,\"B\nb\",9\n3\n4,D,";
        let after =
            "\u{FEFF}Title\r\nid,name,x\r\n\"1\",A,\"1\"\r\n\r\n2,\"B\nb\",\"2,5\"\n3,,3\n4,D,4";
        for encode in [utf16, |text: &str| text.into()] {
            let sheet = sheet(encode(before)).unwrap();
            let cells =
                Vec::from_iter(sheet.rows.iter().zip(["1", "2,5", "3", "4"].map(String::from)));
            assert_eq!(sheet.with_cells(2, &cells), encode(after));
            assert_eq!(sheet.with_cells(2, &[]), encode(before));
        }
    }

    #[test]
    fn numbers_have_either_decimal_mark() {
        for (cell, value) in [
            ("7", 7.0),
            ("7,5", 7.5),
            (".5", 0.5),
            ("1.000,25", 1000.25),
            ("-1", -1.0),
            ("2,25E+01", 22.5),
        ] {
            assert_eq!(number(cell), Some(value));
        }
        for cell in ["", "-", "NaN", "inf", "1e999", "1.2.3", "1,2.3", "7 of 10"] {
            assert_eq!(number(cell), None, "{cell}");
        }
    }
}
