//! Caches the pods of app services and reports their gauges at each scrape.

mod gauges;
mod pod;
mod quantity;

use std::error::Error;
use std::io;
use std::pin::pin;
use std::time::Duration;

use futures_util::StreamExt;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::runtime::reflector::{self, Store, store::Writer};
use kube::runtime::{WatchStreamExt, watcher};
use kube::{Api, Client, Config};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::timeout;

use crate::pod::Pod;

const USAGE: &str = "usage: census --kubeconfig=FILE [--metrics-bind-address=127.0.0.1:PORT]";
/// Pages this small cost no more than a streaming list, which not every server can give.
const PAGE_SIZE: u32 = 100;
const MAX_REQUEST_BYTES: u64 = 16 << 10;
const SCRAPE_TIMEOUT: Duration = Duration::from_secs(30);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut kubeconfig = None;
    let mut address = "127.0.0.1:8080".to_owned();
    for argument in std::env::args().skip(1) {
        match argument.split_once('=') {
            Some(("--kubeconfig", path)) => kubeconfig = Some(Kubeconfig::read_from(path)?),
            Some(("--metrics-bind-address", value)) => value.clone_into(&mut address),
            _ => return Err(USAGE.into()),
        }
    }
    let mut terminate = signal(SignalKind::terminate())?;
    let options = KubeConfigOptions::default();
    let config = Config::from_custom_kubeconfig(kubeconfig.ok_or(USAGE)?, &options).await?;
    let api = Api::all(Client::try_from(config)?);
    let listener = TcpListener::bind(address).await?;

    let (pods, writer) = reflector::store();
    tokio::spawn(reflect(api, writer));
    tokio::select! {
        result = serve(listener, pods) => result?,
        _ = terminate.recv() => {}
    }
    Ok(())
}

async fn reflect(api: Api<Pod>, writer: Writer<Pod>) {
    let config = watcher::Config::default()
        .labels(gauges::SERVICE_LABEL)
        .page_size(PAGE_SIZE);
    let mut events = pin!(watcher(api, config).default_backoff().reflect(writer));
    while let Some(event) = events.next().await {
        match event {
            Ok(watcher::Event::InitDone) => eprintln!("cache synced"),
            Ok(_) => {}
            Err(error) => eprintln!("cannot watch pods: {error}"),
        }
    }
}

async fn serve(listener: TcpListener, pods: Store<Pod>) -> io::Result<()> {
    loop {
        let (stream, _) = listener.accept().await?;
        tokio::spawn(timeout(SCRAPE_TIMEOUT, respond(stream, pods.clone())));
    }
}

async fn respond(mut stream: TcpStream, pods: Store<Pod>) -> io::Result<()> {
    let mut lines = BufReader::new((&mut stream).take(MAX_REQUEST_BYTES)).lines();
    let request = lines.next_line().await?.unwrap_or_default();
    // Closing with headers unread would reset the connection.
    while lines
        .next_line()
        .await?
        .is_some_and(|line| !line.is_empty())
    {}

    let (status, body) = if request.starts_with("GET /metrics ") {
        ("200 OK", gauges::Census::of(&pods.state()).to_string())
    } else {
        ("404 Not Found", String::new())
    };
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain; version=0.0.4\r\n\
         Content-Length: {}\r\nConnection: close\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(response.as_bytes()).await
}
