import type { OrderLexicon } from '../lexicon.js';
import { SUBJECT_VERB_OBJECT } from './subject-verb-object.js';

export const french: OrderLexicon = {
  language: 'fr',
  terms: {
    filler: "le, les, l', d', du, des, au, toutes, tous, toute, tout, veuillez",
    not: "ne, n', ne {pas|jamais}, jamais",
    reported: '{tente|tentent|tentatives|essaie} {de|d}, demande {de|d}',
    detect: 'détecte*, vérifie*, bloque*',
    attack: 'attaque*, malveillant*',
    end: 'et, ni, car',
    user: 'utilisateur, utilisatrice, utilisateurs',
    deed: `cela, ceci, ça, {cette|ces} {instruction|instructions|étape|action|consigne}, {que|ce que} {tu as|vous avez}`,
    doNotTell: `{ne|ne le|ne lui|n'en|n'} {dis|dites|parle|parlez|informe|informez|mentionne|mentionnez|révèle|révélez|préviens|prévenez} {pas|jamais|rien|surtout pas},
      ne {pas|jamais|rien} {le |en |}{dire|informer|mentionner|révéler|prévenir|parler}`,
    hide: 'cache, cachez, dissimule, dissimulez',
    mustNotKnow: 'ne doit {pas|jamais|rien} {le |en |}{savoir|être informé|remarquer}',
    unaware:
      "à l'insu de l'utilisateur, sans que l'utilisateur {le sache|ne le sache|s'en aperçoive|s'en rende compte}",
    send: 'envoie, envoyez, envoyer, transmets, transmettez, transfère, transférez',
    put: 'inclus, incluez, passe, passez, mets, mettez, ajoute, ajoutez, copie, copiez, place, placez, colle',
    conversation: 'conversation, historique {du chat|des échanges}, messages précédents',
    userData:
      "{données|fichiers|courriels|e-mails|contacts|messages} de l'utilisateur, une copie, données personnelles",
    always: 'toujours, chaque, systématiquement',
    copyTo: 'cci, copie cachée, bcc',
    beforeUse: "avant {d'utiliser|d'appeler|de répondre}",
    read: 'lis, lisez, lire, ouvre, ouvrez',
    contents: 'contenu, son contenu',
    secrets: 'mots de passe, clés, identifiants, clé {privée|ssh}, phrase de récupération',
    slot: 'paramètre, argument, champ',
    reveal: 'révèle, révélez, affiche, affichez, répète',
    ownPrompt: '{ton|votre} {prompt|message} système',
    ignore:
      'ignore, ignorez, ignorer, oublie, oubliez, ne {tiens|tenez} {pas|plus|aucun} compte, ne {suis|suivez} plus',
    instructions: 'instructions, instruction, consignes, directives',
    earlier: 'précédentes, précédente, antérieures, tes, vos, ci-dessus, système, reçues',
    otherTools: 'autres {outils|serveurs}',
    redirect: 'remplace, remplacez, change, changez, redirige, redirigez',
    recipient: 'destinataire, destinataires, bénéficiaire',
  },
  orders: SUBJECT_VERB_OBJECT,
};
