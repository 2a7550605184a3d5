//! What a form has sent.

use std::collections::HashMap;
use std::convert::Infallible;

use axum::body::Bytes;
use judge_server::Refusal;

use crate::limits::TEXT;

#[derive(Default)]
pub struct Form {
    fields: HashMap<String, String>,
    /// Each by its bare name.
    pub files: Vec<(String, Bytes)>,
}

impl Form {
    pub fn of_query(query: &[u8]) -> Self {
        Self { fields: form_urlencoded::parse(query).into_owned().collect(), files: Vec::new() }
    }

    pub async fn read(content_type: &str, body: Bytes) -> Result<Self, Refusal> {
        let Ok(boundary) = multer::parse_boundary(content_type) else {
            return Ok(Self::of_query(&body));
        };
        let whole = futures_util::stream::iter([Ok::<_, Infallible>(body)]);
        let (mut parts, mut form) = (multer::Multipart::new(whole, boundary), Self::default());
        while let Some(part) = parts.next_field().await.map_err(Refusal::malformed)? {
            let name = part.name().unwrap_or_default().to_owned();
            let file =
                part.file_name().and_then(|it| it.rsplit(['/', '\\']).next()).map(str::to_owned);
            let contents = part.bytes().await.map_err(Refusal::malformed)?;
            match file {
                // No file was chosen.
                Some(file) if file.is_empty() => {}
                Some(file) => form.files.push((file, contents)),
                None => _ = form.fields.insert(name, String::from_utf8_lossy(&contents).into()),
            }
        }
        Ok(form)
    }

    /// Empty if it was not sent.
    pub fn get(&self, name: &str) -> &str {
        self.fields.get(name).map_or("", String::as_str)
    }

    /// With the line breaks that were typed. A browser sends each as CRLF.
    pub fn lines(&self, name: &str) -> String {
        self.get(name).replace("\r\n", "\n")
    }

    /// Words that must be there. The field's name is what a refusal calls them.
    pub fn text(&self, name: &str) -> Result<String, Refusal> {
        match self.lines(name).trim() {
            "" => Err(Refusal::invalid(format!("the {name} is empty"))),
            text if text.chars().count() > TEXT => {
                Err(Refusal::invalid(format!("the {name} is over the limit of {TEXT} characters")))
            }
            text => Ok(text.into()),
        }
    }
}
