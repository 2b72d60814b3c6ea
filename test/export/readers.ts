/** Each format, as read by a library that did not write it. */
import { parse as parseCsv } from 'csv-parse/sync';
import { unzipSync } from 'fflate';
import { WARCParser } from 'warcio';
import { parse as parseYaml } from 'yaml';

export const csvRows = (bytes: Buffer) => parseCsv(bytes, { bom: true, columns: true, record_delimiter: '\r\n' });

export function markdownFiles(bytes: Buffer) {
  return Object.entries(unzipSync(bytes)).map(([name, file]) => {
    const [, head, body] = /^---\n(.*?)\n---\n(.*)$/s.exec(Buffer.from(file).toString());
    return { name, ...parseYaml(head), body };
  });
}

export async function warcRecords(bytes: Buffer) {
  const records = [];
  for await (const record of new WARCParser([bytes])) {
    const { warcType: type, warcTargetURI: url, warcHeaders } = record;
    records.push({ type, url, version: warcHeaders.statusline, body: await record.contentText() });
  }
  return records;
}
