//! Archives whose names may be any bytes, even those that a library would refuse to write.

use std::io::Write;

use flate2::write::GzEncoder;
use flate2::{Compression, Crc};
use tar::{Builder, EntryType, Header};

fn crc(bytes: &[u8]) -> [u8; 4] {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

pub fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Contents that start with `-> ` make a link, and with `=> ` a hard link.
pub fn tarred(entries: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut builder = Builder::new(Vec::new());
    let mut append = |kind, name: &[u8], target: &[u8], data: &[u8]| {
        let mut header = Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name);
        header.set_link_name_literal(target).unwrap();
        header.set_entry_type(kind);
        header.set_mode(0o644);
        header.set_size(data.len() as u64);
        header.set_cksum();
        builder.append(&header, data).unwrap();
    };
    for (name, contents) in entries {
        let (mut name, contents) = (name.as_ref(), contents.as_ref());
        if name.len() > 100 {
            append(EntryType::GNULongName, b"././@LongLink", b"", name);
            name = &name[..100];
        }
        match contents.split_at_checked(3) {
            Some((b"-> ", target)) => append(EntryType::Symlink, name, target, b""),
            Some((b"=> ", target)) => append(EntryType::Link, name, target, b""),
            _ => append(EntryType::Regular, name, b"", contents),
        }
    }
    builder.into_inner().unwrap()
}

/// Uncompressed, and with no name marked as UTF-8. A name with a NUL has its Unicode path after that.
pub fn stored_zip(entries: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let short = |number: usize| (number as u16).to_le_bytes();
    let long = |number: usize| (number as u32).to_le_bytes();
    let (mut files, mut list) = (Vec::new(), Vec::new());
    for (name, contents) in entries {
        let (mut names, data) = (name.as_ref().split(|it| *it == 0), contents.as_ref());
        let name = names.next().unwrap();
        let unicode =
            |path: &[u8]| [b"up", &short(path.len() + 5)[..], &[1], &crc(name), path].concat();
        let extra = names.next().map(unicode).unwrap_or_default();
        let (size, lengths) = (long(data.len()), [short(name.len()), short(extra.len())].concat());
        let header =
            [&[20, 0, 0, 0, 0, 0, 0, 0, 33, 0][..], &crc(data), &size, &size, &lengths].concat();
        list.extend(
            [b"PK\x01\x02\x14\0", &header[..], &[0; 10], &long(files.len()), name, &extra].concat(),
        );
        files.extend([b"PK\x03\x04", &header[..], name, &extra, data].concat());
    }
    let (count, place) = (short(entries.len()), [long(list.len()), long(files.len())].concat());
    [&files[..], &list, b"PK\x05\x06\0\0\0\0", &count, &count, &place, &[0, 0]].concat()
}

/// Uncompressed, with a block for each file. Contents that start with `-> ` make a link.
pub fn seven_zipped(entries: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let number = |number: usize| [&[0xFF], &(number as u64).to_le_bytes()[..]].concat();
    let (mut data, mut sizes, mut names, mut modes) = (Vec::new(), Vec::new(), vec![0], vec![1, 0]);
    for (name, contents) in entries {
        let target = contents.as_ref().strip_prefix(b"-> ");
        let (mode, bytes) = target.map_or((0o100644u32, contents.as_ref()), |it| (0o120777, it));
        data.extend(bytes);
        sizes.extend(number(bytes.len()));
        names.extend(name.as_ref().encode_utf16().chain([0]).flat_map(u16::to_le_bytes));
        modes.extend((mode << 16 | 0x8000).to_le_bytes());
    }
    let (count, copies) = (number(entries.len()), [1, 1, 0].repeat(entries.len()));
    let packed = [&[6, 0][..], &count, &[9], &sizes, &[0]].concat();
    let blocks = [&[7, 11][..], &count, &[0], &copies, &[12], &sizes, &[0, 8, 0]].concat();
    let files = [
        &[5][..],
        &count,
        &[17],
        &number(names.len()),
        &names,
        &[21],
        &number(modes.len()),
        &modes,
    ]
    .concat();
    let list = [&[1, 4][..], &packed, &blocks, &[0], &files, &[0, 0]].concat();
    let place = [&number(data.len())[1..], &number(list.len())[1..], &crc(&list)].concat();
    [b"7z\xBC\xAF\x27\x1C\0\x04", &crc(&place)[..], &place, &data, &list].concat()
}
