//! A web server for trying the page out. It listens only on this machine.

use std::collections::HashMap;
use std::fs;
use std::net::Ipv4Addr;
use std::path::Path;

use anyhow::{Result, anyhow};
use tiny_http::{Header, Response, Server};
use walkdir::WalkDir;

/// Serves the files that `site` has now, until the process is ended.
pub(super) fn serve(site: &Path, port: u16) -> Result<()> {
    let files = read_site(site)?;
    let server = Server::http((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| anyhow!("cannot listen on port {port}: {error}; try another --port"))?;
    println!("Open http://{}/ (Ctrl-C stops)", server.server_addr());
    for request in server.incoming_requests() {
        let path = match request.url().split('?').next() {
            Some("/") | None => "/index.html",
            Some(path) => path,
        };
        let response = match files.get(path) {
            Some(bytes) => Response::from_data(&bytes[..]).with_header(content_type(path)),
            None => Response::from_string("not found").with_status_code(404),
        };
        // A browser that has stopped listening needs no answer.
        let _ = request.respond(response);
    }
    Ok(())
}

/// Each file by its path in a URL. No request is ever turned into a path on the disk.
fn read_site(site: &Path) -> Result<HashMap<String, Vec<u8>>> {
    let mut files = HashMap::new();
    for entry in WalkDir::new(site) {
        let path = entry?.into_path();
        if path.is_file() {
            let names = path.strip_prefix(site)?.iter();
            let url = names.map(|name| format!("/{}", name.display())).collect();
            files.insert(url, fs::read(&path)?);
        }
    }
    Ok(files)
}

fn content_type(path: &str) -> Header {
    let media_type = match path.rsplit('.').next() {
        Some("html") => "text/html",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    };
    Header::from_bytes("Content-Type", media_type).expect("the header is ASCII")
}
