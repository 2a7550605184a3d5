//! A point in time, with the offset that it is shown in.

use std::borrow::Cow;
use std::fmt;

use jiff::Timestamp;
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    pub at: Timestamp,
    pub offset: Offset,
}

impl Moment {
    pub fn new(at: Timestamp, zone: &TimeZone) -> Self {
        Self { at, offset: zone.to_offset(at) }
    }
}

/// `2027-01-17 23:59 +01:00`, with the seconds if there are any.
impl fmt::Display for Moment {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        let zoned = self.at.to_zoned_datetime(TimeZone::fixed(self.offset));
        let format = if zoned.second() == 0 { "%F %H:%M %:z" } else { "%F %T %:z" };
        write!(to, "{}", zoned.strftime(format))
    }
}

impl Serialize for Moment {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&self.at.display_with_offset(self.offset))
    }
}

impl<'de> Deserialize<'de> for Moment {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = String::deserialize(from)?;
        let offset = Pieces::parse(&text).map_err(D::Error::custom)?.to_numeric_offset();
        Ok(Self {
            at: text.parse().map_err(D::Error::custom)?,
            offset: offset.unwrap_or(Offset::UTC),
        })
    }
}

impl JsonSchema for Moment {
    fn schema_name() -> Cow<'static, str> {
        "Moment".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "description": "A time with its offset.", "type": "string", "format": "date-time" })
    }
}
