//! When work was handed in, as its platform says. A file's own date says nothing.

use jiff::Timestamp;
use jiff::civil::DateTime;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Receipt {
    pub time: Option<ReceiptTime>,
    /// The platform marked it late. Most mark nothing, so `false` does not mean on time.
    pub is_late: bool,
}

/// The order is by time only within one variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ReceiptTime {
    /// On the platform's clock, whose zone the download does not state.
    Local(DateTime),
    Exact(Timestamp),
}
