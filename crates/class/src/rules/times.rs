//! Times as teachers type them, spreadsheets save them and Moodle writes them.

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::{DateTimeParser, Pieces};
use jiff::tz::TimeZone;
use judge_model::{Moment, Round};

use crate::roster::unaccented;

/// As dates have them, without accents.
const MONTHS: [&str; 18] = [
    "january february march april may june july august september october november december",
    "jan feb mar apr may jun jul aug sep oct nov dec",
    "januar februar marz april mai juni juli august september oktober november dezember",
    "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro",
    "gener febrer marc abril maig juny juliol agost setembre octubre novembre desembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "januari februari mars april maj juni juli augusti september oktober november december",
    "januar februar marts april maj juni juli august september oktober november desember",
    "stycznia lutego marca kwietnia maja czerwca lipca sierpnia wrzesnia pazdziernika listopada grudnia",
    "ledna unora brezna dubna kvetna cervna cervence srpna zari rijna listopadu prosince",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    "січня лютого березня квітня травня червня липня серпня вересня жовтня листопада грудня",
    "ocak subat mart nisan mayıs haziran temmuz agustos eylul ekim kasım aralık",
    "tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesakuuta heinakuuta elokuuta syyskuuta lokakuuta marraskuuta joulukuuta",
    "janner feber - - - - - - sept - - -",
];
const MORNING: [&str; 4] = ["am", "上午", "午前", "오전"];
const AFTERNOON: [&str; 4] = ["pm", "下午", "午後", "오후"];
const HOW: &str = "write it as 2027-01-17 23:59";

/// What a date alone stands for.
pub const START_OF_DAY: Time = Time::midnight();
pub const END_OF_DAY: Time = Time::constant(23, 59, 59, 0);

/// By its name, or as an offset.
pub fn zone_named(name: &str) -> Option<TimeZone> {
    DateTimeParser::new().parse_time_zone(name).ok()
}

pub fn zone_of(round: &Round) -> TimeZone {
    zone_named(&round.time_zone).unwrap_or(TimeZone::UTC)
}

/// As typed for that round. The error is a clause that says what to do.
pub fn due_time(text: &str, round: &Round) -> Result<Moment, String> {
    moment(text, &zone_of(round), END_OF_DAY)
}

/// The zone that is fixed at the offset with which the time is written.
pub fn zone_within(text: &str) -> Option<String> {
    let offset = Pieces::parse(text).ok()?.to_numeric_offset()?;
    Some(
        jiff::Timestamp::UNIX_EPOCH
            .to_zoned_datetime(TimeZone::fixed(offset))
            .strftime("%:z")
            .to_string(),
    )
}

pub fn in_zone(local: DateTime, zone: &TimeZone) -> Option<Moment> {
    Some(Moment::new(zone.to_timestamp(local).ok()?, zone))
}

/// The error is a clause that says what to do.
pub fn moment(text: &str, zone: &TimeZone, default: Time) -> Result<Moment, String> {
    let unreadable = || format!("`{text}` is not a date and time; {HOW}");
    let joined = text.replace(" +", "+").replace(" -", "-").replace(" UTC", "Z");
    // jiff would take any eight digits for a date.
    let (local, offset) = match Pieces::parse(&joined).ok().filter(|_| text.contains('-')) {
        Some(pieces) => (
            pieces.date().to_datetime(pieces.time().unwrap_or(default)),
            pieces.to_numeric_offset(),
        ),
        None => {
            let lower = unaccented(&text.to_lowercase());
            let (date, time) = without_time(&lower).ok_or_else(unreadable)?;
            match dates(date)[..] {
                [date] => (date.to_datetime(time.unwrap_or(default)), None),
                [one, other] => return Err(format!("`{text}` may be {one} or {other}; {HOW}")),
                _ => return Err(unreadable()),
            }
        }
    };
    in_zone(local, &offset.map_or(zone.clone(), TimeZone::fixed)).ok_or_else(unreadable)
}

/// The time comes last. A word after it that is not known may be a zone or a half of the day, so it is not passed over.
fn without_time(text: &str) -> Option<(&str, Option<Time>)> {
    let Some(colon) = text.find(':') else { return Some((text, None)) };
    let date = text[..colon].trim_end_matches(|it: char| it.is_ascii_digit());
    let rest = &text[date.len()..];
    let (clock, after) = rest
        .split_at(rest.find(|it: char| it != ':' && !it.is_ascii_digit()).unwrap_or(rest.len()));
    let after = after.replace(|it: char| it == '.' || it.is_whitespace(), "");
    let is_in = |half: [&str; 4]| {
        half.map(unaccented)
            .iter()
            .any(|it| after == *it || (!it.is_ascii() && date.trim_end().ends_with(it)))
    };
    let numbers: Vec<i8> = clock.split(':').map(|it| it.parse().ok()).collect::<Option<_>>()?;
    let hour = match numbers[0] {
        hour @ 1..=12 if is_in(MORNING) => hour % 12,
        hour @ 1..=12 if is_in(AFTERNOON) => hour % 12 + 12,
        hour if ["", "uhr", "h"].contains(&&*after) || (hour > 12 && is_in(AFTERNOON)) => hour,
        _ => return None,
    };
    Some((date, Some(Time::new(hour, numbers[1], *numbers.get(2).unwrap_or(&0), 0).ok()?)))
}

/// Each that the text may mean.
fn dates(text: &str) -> Vec<Date> {
    let numbers =
        Vec::from_iter(text.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty()));
    let month = |word: &str| {
        MONTHS
            .iter()
            .find_map(|all| all.split(' ').position(|it| it == word))
            .map(|at| (at + 1).to_string())
    };
    // A day of the week comes first, and may look like a month.
    let named = text.split(|it: char| !it.is_alphabetic()).rev().find_map(month);
    let readings = match (&numbers[..], named.as_deref()) {
        (&[day, year], Some(month)) if year.len() == 4 => vec![[year, month, day]],
        (&[year, day], Some(month)) => vec![[year, month, day]],
        (&[year, month, day], None) if year.len() == 4 => vec![[year, month, day]],
        (&[day, month, year], None) if text.contains('.') => vec![[year, month, day]],
        (&[one, other, year], None) => vec![[year, one, other], [year, other, one]],
        _ => Vec::new(),
    };
    let date = |[year, month, day]: [&str; 3]| {
        // Not the years of other calendars.
        let year = year.parse().ok().filter(|it| (1970..2400).contains(it))?;
        Date::new(year, month.parse().ok()?, day.parse().ok()?).ok()
    };
    let mut dates = Vec::from_iter(readings.into_iter().filter_map(date));
    dates.dedup();
    dates
}

#[test]
fn a_time_is_read_in_any_plain_spelling() {
    let read =
        |text| moment(text, &zone_named("+01:00").unwrap(), END_OF_DAY).map(|it| it.to_string());
    for text in [
        "2027-03-17 23:05",
        "2027-03-17T23:05:00+01:00",
        "2027-03-17 23:05 +01:00",
        "17.03.2027 23:05",
        "3/17/2027 11:05 PM",
        "17/03/2027 23:05:00",
        "Wednesday, 17 March 2027, 11:05 PM",
        "Wednesday, March 17, 2027, 11:05\u{202F}pm",
        "Mittwoch, 17. März 2027, 23:05",
        "mercredi 17 mars 2027, 23:05",
        "miércoles, 17 de marzo de 2027, 11:05 p. m.",
        "среда, 17 марта 2027, 23:05",
        "2027年 03月 17日(水曜日) 23:05",
        "2027년 3월 17일 오후 11:05",
    ] {
        assert_eq!(read(text).as_deref(), Ok("2027-03-17 23:05 +01:00"), "{text}");
    }
    assert_eq!(read("17 Mar 2027 12:05 AM").unwrap(), "2027-03-17 00:05 +01:00");
    assert_eq!(read("2027-03-17").unwrap(), "2027-03-17 23:59:59 +01:00");
    assert_eq!(read("2027-03-17T10:00Z").unwrap(), "2027-03-17 10:00 +00:00");
    assert!(read("1/2/2027").unwrap_err().contains("2027-01-02 or 2027-02-01"));
    for text in [
        "",
        "-",
        ":",
        "46463",
        "20270317",
        "2027-02-30",
        "17/3/27",
        "17 March",
        "17 March 2027 11:05 EST",
        "2027-03-17 25:00",
    ] {
        assert!(read(text).is_err(), "{text}");
    }
}
