//! TLS for callbacks.

use std::io;
use std::sync::{Arc, OnceLock};

use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};

/// Trusts the system's authorities, which are read when they are first needed.
#[derive(Default)]
pub struct Tls(OnceLock<TlsConnector>);

impl Tls {
    pub async fn connect(&self, host: &str, stream: TcpStream) -> io::Result<TlsStream<TcpStream>> {
        let connector = self.0.get_or_init(|| {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
            #[expect(
                deprecated,
                reason = "the queue has ring already, and the others are slow to build"
            )]
            let provider = Arc::new(ring::default_provider());
            let versions = ClientConfig::builder_with_provider(provider)
                .with_safe_default_protocol_versions()
                .expect("ring has them");
            Arc::new(versions.with_root_certificates(roots).with_no_client_auth()).into()
        });
        connector.connect(host.to_owned().try_into().map_err(io::Error::other)?, stream).await
    }
}
