//! Bytes into text, for captures and pastes alike, within a limit on size.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const LARGEST_MIB: usize = 256;
/// The buffer grows fourfold from this, so it ends at the limit and needs little beside that.
const CHUNK: usize = 64 << 10;
const USUAL_ZIP_RATIO: usize = 9;
const LARGEST_GUESS: usize = 32 << 20;

pub fn load(path: &Path) -> Result<String> {
    let read = |file: File| {
        let size = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
        decode_sized(file, size)
    };
    let text = File::open(path).map_err(Into::into).and_then(read);
    text.with_context(|| format!("cannot read {}", path.display()))
}

/// Unzips and decodes. Past the limit it stops reading, so an endless stream is refused too.
pub fn decode(bytes: impl Read) -> Result<String> {
    decode_sized(bytes, 0)
}

/// Knowing how many bytes there are spares copying the text as it grows.
fn decode_sized(bytes: impl Read, size: usize) -> Result<String> {
    let mut bytes = BufReader::new(bytes);
    let is_zipped = bytes.fill_buf()?.starts_with(&GZIP_MAGIC);
    let plain: Box<dyn Read> =
        if is_zipped { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) };
    let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(plain);
    let mut decoder = BufReader::with_capacity(CHUNK, decoder);
    let expected = size.saturating_mul(if is_zipped { USUAL_ZIP_RATIO } else { 1 });
    let mut text = Vec::with_capacity(expected.clamp(CHUNK, LARGEST_GUESS).next_power_of_two());
    loop {
        let chunk = decoder.fill_buf().map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => anyhow!("this gzipped capture or paste is cut short"),
            _ if is_zipped => anyhow!("this gzipped capture or paste is damaged: {error}"),
            _ => error.into(),
        })?;
        let count = chunk.len();
        if count == 0 {
            break;
        }
        ensure!(
            text.len() + count <= LARGEST_MIB << 20,
            "it holds more than {LARGEST_MIB} MiB of text, which is the limit"
        );
        if text.len() + count > text.capacity() {
            let more = 4 * text.capacity() - text.len();
            text.try_reserve_exact(more).context("there is not enough memory to hold it")?;
        }
        text.extend_from_slice(chunk);
        decoder.consume(count);
    }
    Ok(String::from_utf8(text)
        .unwrap_or_else(|invalid| String::from_utf8_lossy(invalid.as_bytes()).into_owned()))
}
