//! The transport of `--remote-debugging-pipe`: JSON messages, each ended by a zero byte.

use super::connection::{LARGEST_MESSAGE, Transport, too_large};
use tokio::io::{self, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader, BufWriter};
use tokio::sync::mpsc;

const BUFFER_BYTES: usize = 64 << 10;

pub fn over(
    source: impl AsyncRead + Unpin + Send + 'static,
    sink: impl AsyncWrite + Unpin + Send + 'static,
) -> Transport {
    let (outgoing, mut to_send) = mpsc::unbounded_channel::<String>();
    let (received, incoming) = mpsc::unbounded_channel();
    let write = async move {
        // Commands that were queued together leave in one write.
        let (mut sink, mut batch) = (BufWriter::new(sink), Vec::new());
        while to_send.recv_many(&mut batch, 256).await > 0 {
            for text in batch.drain(..) {
                sink.write_all(text.as_bytes()).await?;
                sink.write_u8(0).await?;
            }
            sink.flush().await?;
        }
        io::Result::Ok(())
    };
    let read = async move {
        let mut source = BufReader::with_capacity(BUFFER_BYTES, source);
        loop {
            let mut bytes = Vec::new();
            let length = (&mut source).take(LARGEST_MESSAGE as u64).read_until(0, &mut bytes).await.unwrap_or(0);
            if bytes.pop() != Some(0) {
                return (length == LARGEST_MESSAGE).then(|| received.send(Err(too_large())));
            }
            let text = String::from_utf8(bytes).unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into());
            let _ = received.send(Ok(text));
        }
    };
    tokio::spawn(async move {
        tokio::select! {
            _ = write => {}
            _ = read => {}
        }
    });
    Transport { outgoing, incoming }
}
