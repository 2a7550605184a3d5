//! Just enough HTTP/1.1 to send anything, right or wrong. The benchmark uses it too.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::Value;

pub struct Connection {
    pub stream: BufReader<TcpStream>,
    /// Sent with each request.
    pub headers: Vec<String>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: String,
}

impl Reply {
    /// The body, which must have come with this status.
    #[track_caller]
    pub fn json(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.body);
        serde_json::from_str(&self.body).unwrap_or_else(|error| panic!("{error}: {}", self.body))
    }
}

impl Connection {
    pub fn open(address: &str, token: Option<&str>) -> io::Result<Self> {
        let stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        // Only so that a broken test does not hang.
        stream.set_read_timeout(Some(Duration::from_secs(100)))?;
        let headers = [format!("Host: {address}"), "Content-Type: application/json".into()];
        let headers =
            headers.into_iter().chain(token.map(|it| format!("Authorization: Bearer {it}")));
        Ok(Self { stream: BufReader::new(stream), headers: headers.collect() })
    }

    /// `route` is a method and a path.
    pub fn ask(&mut self, route: &str, body: impl AsRef<[u8]>) -> io::Result<Reply> {
        self.send(route, body.as_ref())?;
        self.receive()
    }

    pub fn send(&mut self, route: &str, body: &[u8]) -> io::Result<()> {
        let (headers, length) = (self.headers.join("\r\n"), body.len());
        let head = format!("{route} HTTP/1.1\r\n{headers}\r\nContent-Length: {length}\r\n\r\n");
        self.stream.get_mut().write_all(&[head.as_bytes(), body].concat())
    }

    pub fn receive(&mut self) -> io::Result<Reply> {
        let (head, mut body) = (self.head()?, String::new());
        match head.split_once("content-length: ").and_then(|(_, rest)| rest.lines().next()) {
            Some(length) => body = self.exactly(length.parse().unwrap())?,
            None => {
                while let Some(chunk) = self.chunk()? {
                    body += &chunk;
                }
            }
        }
        Ok(Reply { status: head[9..12].parse().unwrap(), head, body })
    }

    pub fn head(&mut self) -> io::Result<String> {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            head += &self.line()?;
        }
        Ok(head.to_lowercase())
    }

    /// `None` after the last.
    pub fn chunk(&mut self) -> io::Result<Option<String>> {
        let length = usize::from_str_radix(self.line()?.trim(), 16).map_err(io::Error::other)?;
        let chunk = self.exactly(length)?;
        self.line()?;
        Ok((length > 0).then_some(chunk))
    }

    fn line(&mut self) -> io::Result<String> {
        let mut line = String::new();
        self.stream.read_line(&mut line)?;
        if line.ends_with('\n') { Ok(line) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }

    fn exactly(&mut self, length: usize) -> io::Result<String> {
        let mut bytes = vec![0; length];
        self.stream.read_exact(&mut bytes)?;
        Ok(String::from_utf8(bytes).unwrap())
    }
}
