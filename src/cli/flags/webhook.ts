import { Option } from 'commander';
import { InputError } from '../../common/errors.js';
import type { Environment } from '../../net/index.js';
import { checkWebhookUrl, type Webhook } from '../../pipeline/alerts/webhook.js';

export function webhookOption(): Option {
  return new Option(
    '--webhook <url>',
    'post alerts here, signed with ASSAY_WEBHOOK_SECRET (default: ASSAY_WEBHOOK_URL)',
  );
}

export function webhookOf(flag: string | undefined, env: Environment): Webhook | undefined {
  const url = flag ?? (env.ASSAY_WEBHOOK_URL || undefined);
  if (url === undefined) return undefined;
  checkWebhookUrl(url);
  const secret = env.ASSAY_WEBHOOK_SECRET?.trim();
  if (!secret) throw new InputError('a webhook needs a secret to sign with: set ASSAY_WEBHOOK_SECRET');
  return { url, secret };
}
