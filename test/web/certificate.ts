import { generateKeyPairSync, sign } from 'node:crypto';

function der(tag: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  const { length } = body;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}

const sequence = (...parts: Buffer[]): Buffer => der(0x30, ...parts);
const oid = (hex: string): Buffer => der(0x06, Buffer.from(hex, 'hex'));
const ED25519 = sequence(oid('2b6570'));
const COMMON_NAME = oid('550403');

/** Made afresh, so that the repository holds no private key and the tests need no `openssl`. */
export function selfSigned(host: string, lastYear = 2999): { key: string; cert: string } {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const name = sequence(der(0x31, sequence(COMMON_NAME, der(0x0c, Buffer.from(host)))));
  const validity = sequence(...[2000, lastYear].map((year) => der(0x18, Buffer.from(`${year}0101000000Z`))));
  const serial = der(0x02, Buffer.from([1]));
  const signed = sequence(serial, ED25519, name, validity, name, publicKey.export({ type: 'spki', format: 'der' }));
  const whole = sequence(signed, ED25519, der(0x03, Buffer.from([0]), sign(null, signed, privateKey)));
  return {
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
    cert: `-----BEGIN CERTIFICATE-----\n${whole.toString('base64')}\n-----END CERTIFICATE-----\n`,
  };
}
