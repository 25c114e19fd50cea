//! Reads the certificates of the authorities that a caller trusts.

use super::plan::typed_path;
use crate::error::{Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

/// Gives each certificate as the browser's settings hold it: DER, in base64.
pub fn read_authorities(paths: &[String]) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for typed in paths {
        let path = typed_path(typed.as_ref())?;
        let bytes = std::fs::read(&path).map_err(|cause| Error::io(format_args!("read {}", path.display()), cause))?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let mut found: Vec<_> = CertificateDer::pem_slice_iter(text.as_bytes()).flatten().collect();
        if found.is_empty() {
            found.push(CertificateDer::from(&bytes[..]));
        }
        if rustls::RootCertStore::empty().add_parsable_certificates(found.clone()).1 > 0 {
            let message = format!("{} in policy.trustCertificates is not a certificate.", path.display());
            return Err(Error::invalid(message, "Give the authority's certificate, in PEM or DER, and not its key."));
        }
        all.extend(found.iter().map(|certificate| BASE64_STANDARD.encode(certificate)));
    }
    Ok(all)
}
