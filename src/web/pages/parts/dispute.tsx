import { OutsideLink } from './text.js';

const EMAIL = /^(?:mailto:)?([\w.+-]+@[\w.-]+)$/;

/** How to dispute a label or opt out. `contact` is that of `serve --contact`. */
export function Dispute({ contact }: { contact?: string }) {
  return (
    <>
      <p>
        <strong>A label is wrong.</strong> Rules read a tool's definition, and{' '}
        <a href="/methodology#accuracy">they make mistakes</a>. Send the server's name, the tool, the label
        and what the tool really does. A correction is <a href="/corrections">published with its reason</a>,
        and holds until the tool changes.
      </p>
      <p>
        <strong>You want to opt out.</strong> Send the host's name. We then stop contacting it, and its page
        says "opted out" and shows only its listing and its past results.
      </p>
      {contact ? (
        <p>
          Contact: <Contact contact={contact} />
        </p>
      ) : (
        <p class="muted">
          Whoever runs this site has given no contact address (<code>assay serve --contact</code>).
        </p>
      )}
    </>
  );
}

function Contact({ contact }: { contact: string }) {
  const address = EMAIL.exec(contact)?.[1];
  return address ? <a href={`mailto:${address}`}>{address}</a> : <OutsideLink url={contact} />;
}
