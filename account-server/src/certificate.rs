//! The certificate for HTTPS, which follows its files.

use std::{io, path::PathBuf, time::Duration};

use axum_server::tls_rustls::RustlsConfig;

const LOOK_EVERY: Duration = Duration::from_secs(2);

pub struct Certificate {
    /// The chain and its key.
    files: [PathBuf; 2],
    /// What they held when last looked at.
    seen: (Vec<u8>, Vec<u8>),
    pub config: RustlsConfig,
}

async fn read([chain, key]: &[PathBuf; 2]) -> io::Result<(Vec<u8>, Vec<u8>)> {
    Ok((tokio::fs::read(chain).await?, tokio::fs::read(key).await?))
}

impl Certificate {
    pub async fn load(files: [PathBuf; 2]) -> io::Result<Self> {
        let seen = read(&files).await?;
        let config = RustlsConfig::from_pem(seen.0.clone(), seen.1.clone()).await?;
        Ok(Self { files, seen, config })
    }

    /// Never returns. Files that are half written, or are no pair, leave the last good one in use.
    pub async fn follow(mut self) {
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            let (chain, key) = read(&self.files).await.unwrap_or_default();
            if (&chain, &key) == (&self.seen.0, &self.seen.1) {
                continue;
            }
            self.seen = (chain.clone(), key.clone());
            match self.config.reload_from_pem(chain, key).await {
                Ok(()) => tracing::info!("reloaded the certificate"),
                Err(error) => {
                    tracing::error!(%error, "cannot use the new certificate: keeping the old")
                }
            }
        }
    }
}
