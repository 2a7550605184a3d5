//! Reads a request's body, up to a size and for a time.

use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use futures_util::StreamExt;
use judge_model::{ByteSize, show_time};

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum BodyError {
    #[error("the body is over the limit of {0}")]
    TooLong(ByteSize),
    #[error("the body did not arrive within {}", show_time(*.0))]
    TooSlow(Duration),
    #[error("the body broke off")]
    Broken,
}

/// One that states a greater length is refused unread.
pub async fn read_body(body: Body, most: ByteSize, within: Duration) -> Result<Bytes, BodyError> {
    if body.size_hint().lower() > most.0 {
        return Err(BodyError::TooLong(most));
    }
    let read = async {
        let mut whole = Vec::with_capacity(body.size_hint().lower() as usize);
        let mut parts = body.into_data_stream();
        while let Some(part) = parts.next().await {
            let part = part.map_err(|_| BodyError::Broken)?;
            if (whole.len() + part.len()) as u64 > most.0 {
                return Err(BodyError::TooLong(most));
            }
            whole.extend_from_slice(&part);
        }
        Ok(whole.into())
    };
    tokio::time::timeout(within, read).await.unwrap_or(Err(BodyError::TooSlow(within)))
}
